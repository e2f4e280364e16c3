#include "models/controller/placement.h"

#include <glib.h>
#include <gsl/gsl_randist.h>

#include "sim/arena.h"

struct rack {
    int32_t *brokers;
    int32_t size;
    int32_t first; /* where the partition being placed starts */
    int32_t taken; /* by that partition */
};

/* `racks` starts out zeroed. Returns their number. */
static int32_t gather_racks(struct arena *scratch, int32_t broker_count,
                            const int32_t *broker_racks, struct rack *racks)
{
    int32_t rack_count = 0;
    for (int32_t broker = 0; broker < broker_count; broker++) {
        struct rack *rack = racks;
        while (rack->size && broker_racks[rack->brokers[0]] != broker_racks[broker])
            rack++;
        if (!rack->size) {
            rack->brokers = ARENA_NEW(scratch, int32_t, broker_count);
            rack_count++;
        }
        rack->brokers[rack->size++] = broker;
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
    g_assert(rack_count > 0);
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
    struct arena scratch = {0};
    struct rack *racks = ARENA_NEW(&scratch, struct rack, broker_count);
    int32_t rack_count = gather_racks(&scratch, broker_count, broker_racks, racks);
    for (int32_t i = 0; i < rack_count; i++)
        racks[i].first = stream_below(stream, racks[i].size);
    int32_t first_rack = stream_below(stream, rack_count);
    for (int32_t partition = 0; partition < partition_count; partition++) {
        if (partition > 0 && partition % broker_count == 0)
            shuffle(stream, racks, rack_count);
        place_partition(racks, rack_count, first_rack + partition, replication_factor, replicas);
        replicas += replication_factor;
    }
    arena_clear(&scratch);
}
