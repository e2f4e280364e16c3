/* Every kind of finding, in order of rank: by severity, and causes before their symptoms.
 *
 * KIND(constant, code, severity, remedy, meaning)
 *
 * A rule in this folder reports it, and the remedy is a function in analysis/advice/. Each file
 * that includes this one defines KIND to take the columns that it needs. */

KIND(FINDING_QUOTA_EXCEEDED, "quota_exceeded", SEVERITY_OVERLOAD, raise_quota,
     "A client needs more than its quota allows, or is throttled while its backlog grows")
KIND(FINDING_DISK_SATURATED, "disk_saturated", SEVERITY_OVERLOAD, relieve_load,
     "A disk is asked for more than it can do, even if the page cache still hides it")
KIND(FINDING_NETWORK_SATURATED, "network_saturated", SEVERITY_OVERLOAD, relieve_load,
     "A network interface or link is offered more than it carries, or is full while a backlog "
     "grows")
KIND(FINDING_CPU_SATURATED, "cpu_saturated", SEVERITY_OVERLOAD, relieve_load,
     "A broker's cores are full while a backlog grows")
KIND(FINDING_THREADS_SATURATED, "threads_saturated", SEVERITY_OVERLOAD, relieve_load,
     "A thread or pool of a broker or producer is full while a backlog grows")
KIND(FINDING_HOT_PARTITION, "hot_partition", SEVERITY_OVERLOAD, share_hot_partition,
     "One partition, well above its share, brings more than one consumer can process")
KIND(FINDING_SLOW_CONSUMERS, "slow_consumers", SEVERITY_OVERLOAD, speed_up_group,
     "Records arrive faster than a group's members process them")
KIND(FINDING_SLOW_COMMITS, "slow_commits", SEVERITY_OVERLOAD, commit_less,
     "A group's commits queue for its coordinator, so its committed offsets fall behind")
KIND(FINDING_SLOW_FOLLOWERS, "slow_followers", SEVERITY_OVERLOAD, speed_up_followers,
     "Records above the high watermark keep piling up")
KIND(FINDING_PRODUCER_BACKLOG, "producer_backlog", SEVERITY_OVERLOAD, speed_up_producer,
     "Records that are not yet acknowledged keep piling up")

KIND(FINDING_SIZE_LIMIT, "size_limit", SEVERITY_FAILURE, raise_size_limits,
     "Records, batches or requests are larger than a limit on their way; says which")
KIND(FINDING_RECORDS_LOST, "records_lost", SEVERITY_FAILURE, keep_records,
     "Acknowledged records are absent from the log; says the likely cause")
KIND(FINDING_DISK_FULL, "disk_full", SEVERITY_FAILURE, make_disk_room,
     "A disk filled and went offline")
KIND(FINDING_NO_CONTROLLER, "no_controller", SEVERITY_FAILURE, no_remedy,
     "No controller is active at the end")
KIND(FINDING_PARTITIONS_OFFLINE, "partitions_offline", SEVERITY_FAILURE, stay_available,
     "Partitions have no leader at the end, or no broker is serving")
KIND(FINDING_BELOW_MIN_ISR, "below_min_isr", SEVERITY_FAILURE, stay_available,
     "Partitions are below min.insync.replicas at the end")
KIND(FINDING_RECORDS_EXPIRED, "records_expired", SEVERITY_FAILURE, keep_longer,
     "Retention deleted records that a group had not read")
KIND(FINDING_RECORDS_FAILED, "records_failed", SEVERITY_FAILURE, wait_longer,
     "Records were accepted by send, then given up")
KIND(FINDING_RECORDS_REFUSED, "records_refused", SEVERITY_FAILURE, wait_longer,
     "Records were turned down by send, or were unsent when their producer exited")
KIND(FINDING_REBALANCE_LOOP, "rebalance_loop", SEVERITY_FAILURE, stop_rebalancing,
     "A group rebalances more often than the scenario's events explain, or its members keep "
     "outlasting max.poll.interval.ms")
KIND(FINDING_NOT_COMMITTING, "not_committing", SEVERITY_FAILURE, no_remedy,
     "A group read records and committed none")
KIND(FINDING_QUOTA_BLOCKS, "quota_blocks", SEVERITY_FAILURE, raise_quota,
     "A quota withholds every fetch of a group")

KIND(FINDING_REASSIGNMENT_STUCK, "reassignment_stuck", SEVERITY_BACKLOG, raise_throttle,
     "A reassignment never finishes at its pace")
KIND(FINDING_REASSIGNMENT_UNFINISHED, "reassignment_unfinished", SEVERITY_BACKLOG, no_remedy,
     "A reassignment is under way at the end; says how long is left")
KIND(FINDING_ROLLING_RESTART_UNFINISHED, "rolling_restart_unfinished", SEVERITY_BACKLOG, no_remedy,
     "A rolling restart of brokers is under way at the end")
KIND(FINDING_QUOTA_BACKLOG, "quota_backlog", SEVERITY_BACKLOG, raise_quota,
     "A throttled client ends behind, though its backlog is not growing")
KIND(FINDING_NO_CONSUMERS, "no_consumers", SEVERITY_BACKLOG, no_remedy,
     "A group ends with unread records and no live member")
KIND(FINDING_FIRST_JOIN, "first_join", SEVERITY_BACKLOG, no_remedy,
     "The run ended during a group's first join, or too soon after it to judge")
KIND(FINDING_REBALANCE_UNFINISHED, "rebalance_unfinished", SEVERITY_BACKLOG, shorten_rebalances,
     "A group ends behind, in a rebalance; says for whom it waits")
KIND(FINDING_LAG_GROWING, "lag_growing", SEVERITY_BACKLOG, fetch_more,
     "Unread records keep piling up, although no member is fully busy")
KIND(FINDING_CATCHING_UP, "catching_up", SEVERITY_BACKLOG, speed_up_group,
     "A group is working off a backlog; says how long is left")
KIND(FINDING_GROUP_BEHIND, "group_behind", SEVERITY_BACKLOG, shorten_rebalances,
     "A group ends with records that have waited far longer than is usual for it")
KIND(FINDING_PRODUCER_BEHIND, "producer_behind", SEVERITY_BACKLOG, fail_over_sooner,
     "A producer ends with far more pending records than its latency explains")

KIND(FINDING_UNDER_REPLICATED, "under_replicated", SEVERITY_RISK, no_remedy,
     "Partitions lack an in-sync replica at the end")
KIND(FINDING_BROKER_DOWN, "broker_down", SEVERITY_RISK, no_remedy,
     "A broker is down at the end, though the controller lists no partition as short of replicas")
KIND(FINDING_UNCLEAN_ELECTIONS, "unclean_elections", SEVERITY_RISK, no_remedy,
     "A replica that may have lacked records became leader")
KIND(FINDING_AUTOSCALER_UNSETTLED, "autoscaler_unsettled", SEVERITY_RISK, no_remedy,
     "An autoscaler keeps adding back the members that it removed, though traffic has not risen")
KIND(FINDING_ON_BURST_CREDIT, "on_burst_credit", SEVERITY_RISK, no_remedy,
     "An interface, storage link or disk runs above its baseline; says how long credit lasts")
KIND(FINDING_EXPIRY_AHEAD, "expiry_ahead", SEVERITY_RISK, no_remedy,
     "When the unread records of a group that falls behind will reach retention")
KIND(FINDING_DISK_FILLING, "disk_filling", SEVERITY_RISK, make_disk_room,
     "Retention lets the logs outgrow a disk within a year; says when")
KIND(FINDING_OPEN_TRANSACTION, "open_transaction", SEVERITY_RISK, end_transactions_sooner,
     "A transaction kept a read_committed group waiting for seconds")
KIND(FINDING_THROTTLED, "throttled", SEVERITY_RISK, raise_quota,
     "A quota delays a client that still keeps up")
KIND(FINDING_SWAPPING, "swapping", SEVERITY_RISK, stop_swapping,
     "At least 1% of a broker's heap is in swap")
KIND(FINDING_GC_PAUSES, "gc_pauses", SEVERITY_RISK, collect_less,
     "Collections freeze a broker for at least 5% of the time")
KIND(FINDING_COLD_READS, "cold_reads", SEVERITY_RISK, relieve_cold_reads,
     "Reads miss the page cache, and a broker's threads wait for its disks")
KIND(FINDING_RECORDS_SKIPPED, "records_skipped", SEVERITY_RISK, skip_nothing,
     "An offset reset or a commit passed over records that were never processed")
KIND(FINDING_REQUEST_TIMEOUT, "request_timeout", SEVERITY_RISK, wait_longer,
     "Requests outlasted request.timeout.ms, which closed their connections")
KIND(FINDING_FETCH_TIMEOUT, "fetch_timeout", SEVERITY_RISK, fetch_less,
     "Fetch responses were too large to be read within request.timeout.ms, and were dropped")
KIND(FINDING_RECORDS_ABORTED, "records_aborted", SEVERITY_RISK, no_remedy,
     "Records were written in transactions that were then aborted")
KIND(FINDING_RECORDS_DUPLICATED, "records_duplicated", SEVERITY_RISK, be_idempotent,
     "Records are in the log twice")
KIND(FINDING_RECORDS_REORDERED, "records_reordered", SEVERITY_RISK, be_idempotent,
     "Records are in the log out of their producer's order")
KIND(FINDING_BATCH_SPLITS, "batch_splits", SEVERITY_RISK, avoid_splits,
     "Batches were too large for a topic, and were split")
KIND(FINDING_ISR_SHRINKS, "isr_shrinks", SEVERITY_RISK, speed_up_followers,
     "Followers fell out of the ISR, and no fault explains it")
KIND(FINDING_RATE_UNSUSTAINABLE, "rate_unsustainable", SEVERITY_RISK, relieve_load,
     "A producer at rate max went faster than the disks or an interface can keep up")
KIND(FINDING_PASSING_OVERLOAD, "passing_overload", SEVERITY_RISK, relieve_load,
     "A disk was asked for more than it can do, but no longer is at the end")
KIND(FINDING_BUFFER_TOO_SMALL, "buffer_too_small", SEVERITY_RISK, enlarge_buffer,
     "Sends wait because buffer.memory has room for too few batches")
KIND(FINDING_BUFFER_EXHAUSTED, "buffer_exhausted", SEVERITY_RISK, enlarge_buffer,
     "Sends waited for buffer.memory for over 1% of the time")
KIND(FINDING_SOCKET_WINDOW, "socket_window", SEVERITY_RISK, widen_window,
     "Connections need nearly all that their socket buffers carry in a round trip, or more")
KIND(FINDING_COMPACTION_LOAD, "compaction_load", SEVERITY_RISK, relieve_load,
     "Once logs have reached their lasting size, a broker's disks or cleaners cannot keep up with "
     "compaction")
KIND(FINDING_HOT_NETWORK_THREAD, "hot_network_thread", SEVERITY_RISK, relieve_load,
     "One network thread of a broker is nearly full, while its pool is half idle")
KIND(FINDING_LITTLE_HEADROOM, "little_headroom", SEVERITY_RISK, relieve_load,
     "A resource is at least 85% busy")

KIND(FINDING_WAS_OFFLINE, "was_offline", SEVERITY_DISRUPTION, stay_available,
     "Partitions had no leader for a time")
KIND(FINDING_WAS_BELOW_MIN_ISR, "was_below_min_isr", SEVERITY_DISRUPTION, stay_available,
     "Partitions were below min.insync.replicas for a time")
KIND(FINDING_ROLLING_RESTART_FINISHED, "rolling_restart_finished", SEVERITY_DISRUPTION, no_remedy,
     "A rolling restart of brokers finished; says in what time")
KIND(FINDING_RECOVERED, "recovered", SEVERITY_DISRUPTION, no_remedy,
     "Every replica is in sync again after a fault; says in what time")
KIND(FINDING_PRODUCE_STALL, "produce_stall", SEVERITY_DISRUPTION, fail_over_sooner,
     "Writes stopped or waited for seconds, but no backlog is left")
KIND(FINDING_CONSUME_STALL, "consume_stall", SEVERITY_DISRUPTION, shorten_rebalances,
     "Reads of a partition stopped for seconds, but no unusual backlog is left")
KIND(FINDING_TIMEOUT_BY_FAULT, "timeout_by_fault", SEVERITY_DISRUPTION, no_remedy,
     "Requests outlasted request.timeout.ms during a fault")
KIND(FINDING_BLOCKED_BY_FAULT, "blocked_by_fault", SEVERITY_DISRUPTION, no_remedy,
     "Sends waited for buffer.memory, but only after a fault")
KIND(FINDING_CONTROLLER_OUTAGE, "controller_outage", SEVERITY_DISRUPTION, no_remedy,
     "No controller was active for a time")
KIND(FINDING_RECORDS_RESENT, "records_resent", SEVERITY_DISRUPTION, no_remedy,
     "The application sent records again that the producer had given up")
KIND(FINDING_RECORDS_REPROCESSED, "records_reprocessed", SEVERITY_DISRUPTION, repeat_less,
     "Records were handed to a group again")

KIND(FINDING_QUOTA_LIMIT, "quota_limit", SEVERITY_LIMIT, raise_quota,
     "A quota sets the pace of a producer at rate max")
KIND(FINDING_MAX_RATE, "max_rate", SEVERITY_LIMIT, relieve_busiest,
     "The rate that a producer at rate max reached, and what was busiest")

KIND(FINDING_SLOW_BROKER, "slow_broker", SEVERITY_NOTE, avoid_slow_broker,
     "One broker takes far longer over a produce request than the others")
KIND(FINDING_TINY_BATCHES, "tiny_batches", SEVERITY_NOTE, batch_more,
     "batch.size or linger.ms keeps batches so small that requests are many")
KIND(FINDING_IN_FLIGHT_LIMIT, "in_flight_limit", SEVERITY_NOTE, allow_more_in_flight,
     "A producer has all the requests in flight that it may, while brokers wait for more")
KIND(FINDING_REPLICATION_ROUND, "replication_round", SEVERITY_NOTE, shorten_replication,
     "With acks=all, the wait for followers sets a producer's pace, or is over 10 ms")
KIND(FINDING_REASSIGNMENT_FINISHED, "reassignment_finished", SEVERITY_NOTE, no_remedy,
     "A reassignment finished; says in what time")
KIND(FINDING_STORAGE_LINK_LIMIT, "storage_link_limit", SEVERITY_NOTE, no_remedy,
     "A broker's storage link is at least 85% busy, and busier than its disks")
KIND(FINDING_EMPTY_BROKERS, "empty_brokers", SEVERITY_NOTE, no_remedy,
     "New brokers hold no partition, because none was reassigned")
KIND(FINDING_LEADERS_NOT_RETURNED, "leaders_not_returned", SEVERITY_NOTE, no_remedy,
     "A broker is back in sync, but leads no partition yet")
KIND(FINDING_REBALANCES, "rebalances", SEVERITY_NOTE, no_remedy,
     "A group rebalanced after the warm-up")
KIND(FINDING_IDLE_CONSUMERS, "idle_consumers", SEVERITY_NOTE, employ_idle_members,
     "Members hold no partition")
KIND(FINDING_UNEVEN_PARTITIONS, "uneven_partitions", SEVERITY_NOTE, no_remedy,
     "Keys give one partition over twice its share of a topic")
KIND(FINDING_UNSAFE_DURABILITY, "unsafe_durability", SEVERITY_NOTE, keep_records,
     "The settings let one failure lose acknowledged records")
