/* Everything that an event can do.
 *
 * ACTION(constant, word, targets, traits, phrase for the timeline or NULL)
 *
 * The actors that it targets each have a case for it. Each file that includes this one defines
 * ACTION to take the columns that it needs. */

/* The first five decide whether a process runs. */
ACTION(ACTION_CRASH, "crash", ON_PROCESSES, 0, "killed")
ACTION(ACTION_STOP, "stop", ON_PROCESSES, 0, "told to shut down")
ACTION(ACTION_START, "start", ON_PROCESSES, 0, "running")
ACTION(ACTION_POWER_LOSS, "power_loss", ON_MACHINES, 0, "lost its power")
ACTION(ACTION_PAUSE, "pause", ON_PROCESSES, 0, "frozen")
ACTION(ACTION_ISOLATE, "isolate", ON_MACHINES, 0, "cut off from the network")
ACTION(ACTION_SLOW, "slow", ON(BROKER) | ON(ZONE), 0, NULL)
ACTION(ACTION_FAIL_DISK, "fail_disk", ON(BROKER) | ON(ZONE), 0, NULL)
ACTION(ACTION_SCALE, "scale", ON(GROUP) | ON(BROKER), TAKES_WHOLE_ENTRY, NULL)
ACTION(ACTION_AUTOSCALE, "autoscale", ON(GROUP), TAKES_WHOLE_ENTRY | LASTS, NULL)
ACTION(ACTION_ROLLING_RESTART, "rolling_restart", ON(GROUP) | ON(BROKER) | ON(ZONE),
       TAKES_WHOLE_ENTRY | LASTS, NULL)
ACTION(ACTION_REWIND, "rewind", ON(GROUP), TAKES_WHOLE_ENTRY | LASTS, NULL)
ACTION(ACTION_ADD_PARTITIONS, "add_partitions", ON(TOPIC), LASTS, NULL)
ACTION(ACTION_REASSIGN, "reassign", ON(BROKER) | ON(TOPIC), LASTS, NULL)
ACTION(ACTION_SET, "set", ON(GROUP) | ON(PRODUCER) | ON(TOPIC), TAKES_WHOLE_ENTRY, NULL)

/* These only undo others, so a scenario cannot name them. */
#ifdef UNDOING
UNDOING(ACTION_RECONNECT, "reconnect", 0, 0, "reachable again")
UNDOING(ACTION_REPLACE_DISK, "replace_disk", 0, 0, NULL)
#endif
#undef ACTION
#undef UNDOING
