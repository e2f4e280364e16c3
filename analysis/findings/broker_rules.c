#include <math.h>

#include "analysis/findings/subject.h"

#define FILLING_HORIZON_S (30 * 86400.0)

struct disk_room {
    struct subject disk;
    double capacity_bytes;
    double lasts_s; /* from the end of the run; below 0 if it has overflowed */
};

static struct disk_room room_on(struct subject disk, double capacity_bytes)
{
    double free_bytes = capacity_bytes - measured(&disk, "log_bytes");
    double growth_bytes_per_s = measured(&disk, "disk_appended_bytes_per_s");
    return (struct disk_room){disk, capacity_bytes, free_bytes / fmax(growth_bytes_per_s, 1e-9)};
}

static struct disk_room first_disk_to_fill(const struct evidence *evidence)
{
    struct disk_room first = {.lasts_s = INFINITY};
    size_t index = 0;
    for (int32_t i = 0; i < evidence->spec->broker_entry_count; i++) {
        const struct broker_spec *entry = &evidence->spec->broker_entries[i];
        for (int64_t disk = 0; disk < entry->count * entry->disks.count; disk++) {
            struct disk_room room = room_on(subject_at(evidence, SCOPE_DISK, index++),
                                            (double)entry->disks.capacity_bytes);
            if (room.capacity_bytes > 0 && room.lasts_s < first.lasts_s)
                first = room;
        }
    }
    return first;
}

static void examine_disk_room(const struct evidence *evidence)
{
    struct disk_room room = first_disk_to_fill(evidence);
    const struct subject *disk = &room.disk;
    if (!disk->evidence)
        return; /* no capacity was stated */
    if (room.lasts_s < 0)
        REPORT(disk, FINDING_DISK_FULL,
               "%s ends with %s of logs and holds only %s. Retention and a full disk are not "
               "simulated.",
               disk->name, format_bytes(measured(disk, "log_bytes")).text,
               format_bytes(room.capacity_bytes).text);
    else if (room.lasts_s < FILLING_HORIZON_S)
        REPORT(disk, FINDING_DISK_FILLING,
               "%s fills its %s in %s, unless retention (not simulated) deletes sooner.",
               disk->name, format_bytes(room.capacity_bytes).text,
               format_duration(room.lasts_s).text);
}

void examine_brokers(const struct evidence *evidence)
{
    struct subject cluster = subject_at(evidence, SCOPE_CLUSTER, 0);
    double under_replicated = measured(&cluster, "under_replicated_partitions_max");
    double shrinks = measured(&cluster, "isr_shrinks");
    if (shrinks > 0 || under_replicated > 0)
        REPORT(&cluster, FINDING_ISR_SHRINKS,
               "Followers fell out of sync: %s, and up to %s under-replicated.",
               format_count(shrinks, "ISR shrink").text,
               format_count(under_replicated, "partition").text);
    examine_disk_room(evidence);
}
