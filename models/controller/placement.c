#include "models/controller/placement.h"

#include <glib.h>
#include <gsl/gsl_randist.h>

struct rack {
    int32_t *brokers;
    int32_t size;
    int32_t first; /* where the partition being placed starts */
    int32_t taken; /* by that partition */
};

/* Returns the number of racks. Their lists of brokers are slices of `members`. */
static int32_t gather_racks(int32_t broker_count, const int32_t *broker_racks, struct rack *racks,
                            int32_t *members)
{
    g_autofree gboolean *gathered = g_new0(gboolean, (gsize)broker_count);
    int32_t rack_count = 0;
    for (int32_t founder = 0; founder < broker_count; founder++) {
        if (gathered[founder])
            continue;
        struct rack *rack = &racks[rack_count++];
        *rack = (struct rack){.brokers = members};
        for (int32_t broker = founder; broker < broker_count; broker++) {
            if (broker_racks[broker] == broker_racks[founder]) {
                gathered[broker] = TRUE;
                rack->brokers[rack->size++] = broker;
            }
        }
        members += rack->size;
    }
    return rack_count;
}

static void shuffle(struct stream *stream, struct rack *racks, int32_t rack_count)
{
    gsl_rng generator = stream_as_gsl(stream);
    gsl_ran_shuffle(&generator, racks, (size_t)rack_count, sizeof *racks);
    for (int32_t i = 0; i < rack_count; i++)
        gsl_ran_shuffle(&generator, racks[i].brokers, (size_t)racks[i].size, sizeof(int32_t));
}

/* A rack moves on by one broker for each partition that it has a replica of. */
static void place_partition(struct rack *racks, int32_t rack_count, int32_t first_rack,
                            int32_t replication_factor, int32_t *replicas)
{
    for (int32_t i = 0; i < rack_count; i++)
        racks[i].taken = 0;
    for (int32_t placed = 0, turn = first_rack; placed < replication_factor; turn++) {
        struct rack *rack = &racks[turn % rack_count];
        if (rack->taken == 0)
            rack->first++;
        if (rack->taken < rack->size)
            replicas[placed++] = rack->brokers[(rack->first + rack->taken++) % rack->size];
    }
}

void place_replicas(struct stream *stream, int32_t broker_count, const int32_t *broker_racks,
                    int32_t partition_count, int32_t replication_factor, int32_t *replicas)
{
    g_autofree struct rack *racks = g_new(struct rack, (gsize)broker_count);
    g_autofree int32_t *members = g_new(int32_t, (gsize)broker_count);
    int32_t rack_count = gather_racks(broker_count, broker_racks, racks, members);
    for (int32_t i = 0; i < rack_count; i++)
        racks[i].first = stream_below(stream, racks[i].size);
    int32_t first_rack = stream_below(stream, rack_count);
    for (int32_t partition = 0; partition < partition_count; partition++) {
        if (partition > 0 && partition % broker_count == 0)
            shuffle(stream, racks, rack_count);
        place_partition(racks, rack_count, first_rack + partition, replication_factor, replicas);
        replicas += replication_factor;
    }
}
