/* What retention means for the future: whether a disk fills, and when unread records expire. */
#include <math.h>

#include "analysis/faults.h"
#include "analysis/findings/backlogs.h"
#include "analysis/findings/retention.h"
#include "analysis/findings/rules.h"

#define FILLING_HORIZON_S (365 * 86400.0)

enum { BISECTIONS = 40 };

/* One topic's logs on a broker, from the end of the run on. */
struct log_growth {
    double bytes_per_s, most_bytes;
};

struct broker_growth {
    struct log_growth *topics;
    int32_t topic_count;
    double measured_bytes_per_s; /* what these shares of the topics came to during the run */
};

/* Nobody means to keep up a rate of "max" for days. */
static double lasting_bytes_per_s(const struct subject *topic)
{
    const struct evidence *evidence = topic->evidence;
    double end = evidence->end_traffic.topics[topic->index].stored_bytes_per_s;
    if (is_driven_flat_out(topic, measured_span(evidence->spec)))
        return end;
    double mean = evidence->mean_traffic.topics[topic->index].stored_bytes_per_s;
    return carried_to_end(measured(topic, "bytes_in_per_s"), mean, end);
}

static struct broker_growth growth_on(const struct subject *broker)
{
    const struct spec *spec = broker->evidence->spec;
    struct broker_place place = broker_of(broker);
    struct broker_growth growth = {g_new0(struct log_growth, (size_t)spec->topic_count),
                                   spec->topic_count, 0};
    for (int32_t i = 0; i < spec->topic_count; i++) {
        struct subject topic = subject_at(broker->evidence, SCOPE_TOPIC, (size_t)i);
        double held =
            share_held(&broker->evidence->end_traffic.placement, i, (int32_t)broker->index);
        if (held == 0)
            continue;
        double bytes_per_s = lasting_bytes_per_s(&topic);
        double steady = retained_bytes(&spec->topics[i], place.entry, bytes_per_s);
        growth.topics[i] = (struct log_growth){
            held * bytes_per_s, held * fmax(0, steady - measured(&topic, "log_bytes"))};
        growth.measured_bytes_per_s += held * measured(&topic, "bytes_in_per_s");
    }
    return growth;
}

static double bytes_added(const struct broker_growth *growth, double after_s)
{
    double bytes = 0;
    for (int32_t i = 0; i < growth->topic_count; i++)
        if (growth->topics[i].bytes_per_s > 0)
            bytes += fmin(growth->topics[i].bytes_per_s * after_s, growth->topics[i].most_bytes);
    return bytes;
}

/* Topics level off at different times, so this has no closed form. */
static double time_to_add_s(const struct broker_growth *growth, double bytes)
{
    double low_s = 0, high_s = FILLING_HORIZON_S;
    if (bytes_added(growth, high_s) <= bytes)
        return INFINITY;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle_s = (low_s + high_s) / 2;
        *(bytes_added(growth, middle_s) > bytes ? &high_s : &low_s) = middle_s;
    }
    return high_s;
}

static struct disk_room room_on(struct subject disk, const struct disk_spec *disks,
                                const struct broker_growth *growth)
{
    double used_bytes = measured(&disk, "log_bytes");
    /* What was copied to a disk says nothing of its share from now on. */
    struct subject cluster = subject_at(disk.evidence, SCOPE_CLUSTER, 0);
    double share = growth->measured_bytes_per_s > 0 && measured(&cluster, "reassignment_s") == 0
                       ? measured(&disk, "disk_appended_bytes_per_s") / growth->measured_bytes_per_s
                       : 1 / (double)disks->count;
    struct disk_room room = {disk, (double)disks->capacity_bytes, used_bytes, INFINITY};
    if (share > 0) {
        room.steady_bytes += share * bytes_added(growth, INFINITY);
        room.lasts_s = time_to_add_s(growth, (room.capacity_bytes - used_bytes) / share);
    }
    return room;
}

static bool is_tighter(const struct disk_room *room, const struct disk_room *than)
{
    if (!than->disk.evidence || room->lasts_s != than->lasts_s)
        return room->lasts_s <= than->lasts_s;
    return room->steady_bytes / room->capacity_bytes > than->steady_bytes / than->capacity_bytes;
}

struct disk_room tightest_disk(const struct evidence *evidence)
{
    struct disk_room first = {.lasts_s = INFINITY};
    for (size_t i = 0; i < entity_count(evidence, SCOPE_BROKER); i++) {
        struct subject broker = subject_at(evidence, SCOPE_BROKER, i);
        const struct disk_spec *disks = &broker_of(&broker).entry->disks;
        if (disks->capacity_bytes == 0)
            continue;
        struct broker_growth growth = growth_on(&broker);
        for (int64_t disk = 0; disk < disks->count; disk++) {
            struct disk_room room = room_on(disk_of(&broker, disk), disks, &growth);
            if (is_tighter(&room, &first))
                first = room;
        }
        g_free(growth.topics);
    }
    return first;
}

/* Returns whether one filled. */
static bool examine_full_disks(const struct evidence *evidence)
{
    const struct timeline_event *first = NULL;
    int count = 0;
    for (guint i = 0; i < evidence->faults->len; i++)
        if (is_kind(evidence->faults->pdata[i], "disk_full") && count++ == 0)
            first = evidence->faults->pdata[i];
    if (!first)
        return false;
    g_autofree char *others =
        count > 1 ? g_strdup_printf(", as did %d more", count - 1) : g_strdup("");
    findings_add(evidence->findings, FINDING_DISK_FULL, first->entity,
                 "%s filled at %s s and went offline%s. A broker exits with its last disk. Lower "
                 "retention.ms or retention.bytes, and segment.bytes with them, or add space.",
                 first->entity, format_number(ns_to_s(first->time_ns)).text, others);
    return true;
}

void examine_disk_room(const struct evidence *evidence)
{
    if (examine_full_disks(evidence))
        return;
    struct disk_room room = tightest_disk(evidence);
    const struct subject *disk = &room.disk;
    if (disk->evidence && isfinite(room.lasts_s))
        REPORT(disk, FINDING_DISK_FILLING, "%s fills its %s in %s: retention lets it grow %s%s.",
               disk->name, format_bytes(room.capacity_bytes).text,
               format_rough_duration(room.lasts_s).text,
               isinf(room.steady_bytes) ? "without end" : "to ",
               isinf(room.steady_bytes) ? "" : format_bytes(room.steady_bytes).text);
}

static struct retention_limit limit_of(const struct subject *topic)
{
    const struct topic_spec *spec = &topic->evidence->spec->topics[topic->index];
    struct retention_limit limit = {topic->name, "retention.ms", INFINITY};
    if (spec->log.retention_ns < SIM_NEVER)
        limit.age_s = ns_to_s(spec->log.retention_ns);

    const struct busiest_partition *busiest = &topic->evidence->busiest_partitions[topic->index];
    double share = busiest->stands_out ? busiest->records_per_s / mean_arrivals_per_s(topic)
                                       : 1 / (double)spec->partitions;
    double bytes_per_s = share * measured(topic, "bytes_in_per_s") * standing_factor(topic);
    if (spec->log.retention_bytes < SIM_NEVER && bytes_per_s > 0 &&
        (double)spec->log.retention_bytes / bytes_per_s < limit.age_s)
        limit = (struct retention_limit){topic->name, "retention.bytes",
                                         (double)spec->log.retention_bytes / bytes_per_s};
    return limit;
}

struct retention_limit first_retention_limit(const struct subject *group)
{
    struct retention_limit first = {.age_s = INFINITY};
    for (int32_t i = 0; i < group_of(group)->topic_count; i++) {
        struct subject topic = topic_read_by(group, i);
        struct retention_limit limit = limit_of(&topic);
        if (limit.age_s < first.age_s)
            first = limit;
    }
    return first;
}

void examine_expiry(const struct subject *group, double slip)
{
    struct retention_limit first = first_retention_limit(group);
    if (!first.topic || slip <= 0 || measured(group, "records_expired_unread") > 0)
        return;
    double left_s = (first.age_s - measured(group, "unread_age_end_ms") / 1000) / fmin(slip, 1);
    if (left_s > 0)
        REPORT(group, FINDING_EXPIRY_AHEAD,
               "At this pace the unread records of %s reach the %s of %s in %s.", group->name,
               first.setting, first.topic, format_rough_duration(left_s).text);
    else
        REPORT(group, FINDING_EXPIRY_AHEAD,
               "The unread records of %s are past the %s of %s, and go with their segment.",
               group->name, first.setting, first.topic);
}
