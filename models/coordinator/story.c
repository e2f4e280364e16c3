/* Tells the observer of each rebalance: why it began, how long it took and who held it up. */
#include "models/coordinator/group.h"

void story_begin(struct group *group, const char *cause, const char *trigger)
{
    if (!group->story.is_under_way)
        group->story =
            (struct story){true, group->coordinator->sim->now_ns, cause, trigger, cause, 0};
}

void story_note_owner(const struct member *member, int32_t partition)
{
    struct holding *holding = &member->group->holdings[partition];
    member->group->story.moved_partitions +=
        holding->last_owner && holding->last_owner != member->client_name;
    holding->last_owner = member->client_name;
}

void story_end(struct group *group)
{
    struct story *story = &group->story;
    struct observer *observer = group->coordinator->ledger->observer;
    struct meter *meter = observer_meter(observer, SCOPE_GROUP, group->index);
    story->is_under_way = false;
    group->coordinator->host.meter->counts[REBALANCES]++;
    observer_count(observer, meter, REBALANCES, 1);
    observer_count(observer, meter, MOVED_PARTITIONS, story->moved_partitions);
    observer_event(observer, "rebalance", group->spec->name,
                   "settled %.1f s after %s %s; %d partition%s moved; waited longest for %s",
                   ns_to_s(observer->sim->now_ns - story->start_ns), story->cause, story->trigger,
                   story->moved_partitions, story->moved_partitions == 1 ? "" : "s",
                   story->slowest);
}

static void refresh(void *owner)
{
    const struct group *group = owner;
    struct observer *observer = group->coordinator->ledger->observer;
    observer_meter(observer, SCOPE_GROUP, group->index)->counts[REBALANCING_NS] =
        group->story.is_under_way ? observer->sim->now_ns - group->story.start_ns : 0;
}

static bool is_awaited(const struct member *member)
{
    if (member->group->spec->protocol == GROUP_CONSUMER)
        return member->revoking->len || member->epoch != member->group->assignment_epoch;
    return member->group->state == GROUP_PREPARING ? !member->join : !member->synced;
}

static void tell_if_unfinished(void *owner)
{
    const struct group *group = owner;
    const struct story *story = &group->story;
    const char *awaited = "its coordinator";
    for (guint i = 0; i < group->members->len; i++)
        if (is_awaited(member_at(group, i)))
            awaited = member_at(group, i)->client_name;
    if (story->is_under_way)
        observer_event(group->coordinator->ledger->observer, "rebalance_unfinished",
                       group->spec->name, "still waits for %s, %.1f s after %s %s", awaited,
                       ns_to_s(group->coordinator->sim->now_ns - story->start_ns), story->cause,
                       story->trigger);
}

void story_init(struct group *group)
{
    struct observer *observer = group->coordinator->ledger->observer;
    observer_add_refresher(observer, refresh, group);
    sim_at(observer->sim, observer->spec->duration_ns - 1, tell_if_unfinished, group);
}
