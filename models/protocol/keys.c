#include "models/protocol/keys.h"

#include <glib.h>
#include <string.h>

#include "models/protocol/hashes.h"

/* Rarer keys than these are so light that they spread evenly. */
#define HASHED_KEYS 200000
/* The keys of a class are within this factor of each other, but for the rarest class. */
#define CLASS_WIDTH 1.25
#define MOST_CLASSES 128
#define MOST_RECORDS_PER_KEY 1e9
#define EVERY_PARTITION (-1)

static int32_t place_key(const struct keys_spec *keys, const char *key, int32_t partition_count)
{
    static int32_t (*const places[])(const void *, size_t,
                                     int32_t) = {[KEY_HASH_MURMUR2] = partition_for_key,
                                                 [KEY_HASH_CRC32] = partition_for_key_by_crc32,
                                                 [KEY_HASH_FNV1A] = partition_for_key_by_fnv1a};
    return places[keys->hash](key, strlen(key), partition_count);
}

double moved_key_share(const struct keys_spec *keys, int32_t from_count, int32_t to_count)
{
    double moved = 0;
    if (keys->kind == KEYS_LISTED || (keys->kind == KEYS_ZIPF && keys->count <= HASHED_KEYS)) {
        for (int i = 0; i < keys->count; i++) {
            char rank[16];
            g_snprintf(rank, sizeof rank, "%d", i + 1);
            const char *key = keys->kind == KEYS_LISTED ? keys->names[i] : rank;
            moved += place_key(keys, key, from_count) != place_key(keys, key, to_count);
        }
        return moved / (double)keys->count;
    }
    /* Hashes repeat their two remainders every lowest common multiple, and the first few agree. */
    int64_t multiple = to_count;
    while (multiple % from_count)
        multiple += to_count;
    return 1 - (double)from_count / (double)multiple;
}

/* Keys that have `weight` between them, and go to one partition or evenly to all. */
struct key_group {
    int32_t partition;
    double count, weight;
};

/* The ranks after `done`, in groups that each add that part of those before. */
static void add_zipf_tail(GArray *groups, const struct keys_spec *keys, int64_t done, int64_t part)
{
    double power = 1 - keys->skew;
    for (int64_t count; done < keys->count; done += count) {
        count = CLAMP(done / part, 1, keys->count - done);
        double from = (double)done + 0.5, to = from + (double)count;
        struct key_group group = {EVERY_PARTITION, (double)count,
                                  power == 0 ? log(to / from)
                                             : (pow(to, power) - pow(from, power)) / power};
        g_array_append_val(groups, group);
    }
}

static void add_zipf_groups(GArray *groups, const struct keys_spec *keys, int32_t partition_count)
{
    int64_t hashed = MIN(keys->count, HASHED_KEYS);
    for (int rank = 1; rank <= hashed; rank++) {
        char key[16];
        g_snprintf(key, sizeof key, "%d", rank);
        struct key_group group = {place_key(keys, key, partition_count), 1, pow(rank, -keys->skew)};
        g_array_append_val(groups, group);
    }
    add_zipf_tail(groups, keys, hashed, 50);
}

double zipf_records_for_keys(const struct keys_spec *keys, double wanted_keys)
{
    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(struct key_group));
    add_zipf_tail(array, keys, 0, 4);
    const struct key_group *groups = (struct key_group *)array->data;
    double total = 0, low = fmax(wanted_keys, 1), high = low * MOST_RECORDS_PER_KEY;
    for (guint i = 0; i < array->len; i++)
        total += groups[i].weight;
    while (high > low * 1.01) {
        double records = sqrt(low * high), met = 0;
        for (guint i = 0; i < array->len; i++)
            met -= groups[i].count * expm1(-records * groups[i].weight / groups[i].count / total);
        *(met < wanted_keys ? &low : &high) = records;
    }
    return high;
}

static double share_of_key(const struct keys_spec *keys, int64_t index)
{
    return keys->shares ? keys->shares[index] : keys->hot_share;
}

/* Of keys that are not Zipf's, the share that is not listed. */
static double unlisted_share(const struct keys_spec *keys)
{
    double rest = 1;
    for (int64_t i = 0; i < keys->count; i++)
        rest -= share_of_key(keys, i);
    return rest > 1e-9 ? rest : 0;
}

static GArray *list_groups(const struct keys_spec *keys, int32_t partition_count)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(struct key_group));
    if (keys->kind == KEYS_ZIPF) {
        add_zipf_groups(groups, keys, partition_count);
        return groups;
    }
    struct key_group rest = {EVERY_PARTITION, INFINITY, unlisted_share(keys)};
    g_array_append_val(groups, rest);
    for (int32_t i = 0; i < keys->count; i++) {
        struct key_group group = {i % partition_count, INFINITY, share_of_key(keys, i)};
        if (keys->kind == KEYS_LISTED)
            group = (struct key_group){place_key(keys, keys->names[i], partition_count), 1,
                                       share_of_key(keys, i)};
        g_array_append_val(groups, group);
    }
    return groups;
}

void key_partition_shares(const struct keys_spec *keys, int32_t partition_count, double *shares)
{
    g_autoptr(GArray) groups = list_groups(keys, partition_count);
    double total = 0, spread = 0;
    memset(shares, 0, (size_t)partition_count * sizeof *shares);
    for (guint i = 0; i < groups->len; i++) {
        const struct key_group *group = &g_array_index(groups, struct key_group, i);
        *(group->partition == EVERY_PARTITION ? &spread : &shares[group->partition]) +=
            group->weight;
        total += group->weight;
    }
    for (int32_t i = 0; i < partition_count; i++)
        shares[i] = (shares[i] + spread / partition_count) / total;
}

/* A partition's groups, summed by class. The last holds the keys that never come again. */
struct class_sums {
    double counts[MOST_CLASSES + 1], weights[MOST_CLASSES + 1];
};

static struct key_population populate(struct arena *arena, const struct class_sums *own,
                                      const struct class_sums *spread, int32_t partition_count)
{
    struct key_class classes[MOST_CLASSES];
    struct key_population population = {0};
    double total = G_MINDOUBLE;
    for (int i = 0; i <= MOST_CLASSES; i++)
        total += own->weights[i] + spread->weights[i] / partition_count;
    for (int i = 0; i <= MOST_CLASSES; i++) {
        double share = (own->weights[i] + spread->weights[i] / partition_count) / total;
        double count = fmax(round(own->counts[i] + spread->counts[i] / partition_count), 1);
        if (i == MOST_CLASSES)
            population.unique_share = share;
        else if (share > 0)
            classes[population.class_count++] = (struct key_class){count, share / count};
    }
    population.classes = ARENA_COPY(arena, classes, population.class_count);
    return population;
}

struct key_population *key_populations_new(struct arena *arena, const struct keys_spec *keys,
                                           int32_t partition_count)
{
    g_autoptr(GArray) groups = list_groups(keys, partition_count);
    struct class_sums *sums = g_new0(struct class_sums, (size_t)partition_count + 1);
    struct class_sums *spread = &sums[partition_count];
    for (guint i = 0; i < groups->len; i++) {
        const struct key_group *group = &g_array_index(groups, struct key_group, i);
        struct class_sums *to =
            group->partition == EVERY_PARTITION ? spread : &sums[group->partition];
        double rarity = log(group->count / group->weight) / log(CLASS_WIDTH);
        int place = isinf(group->count) ? MOST_CLASSES : (int)CLAMP(rarity, 0, MOST_CLASSES - 1);
        to->counts[place] += group->count;
        to->weights[place] += group->weight;
    }
    struct key_population *populations = ARENA_NEW(arena, struct key_population, partition_count);
    for (int32_t i = 0; i < partition_count; i++)
        populations[i] = populate(arena, &sums[i], spread, partition_count);
    g_free(sums);
    return populations;
}

double count_keys(const struct keys_spec *keys)
{
    bool all_repeat =
        keys->kind == KEYS_ZIPF || (keys->kind == KEYS_LISTED && unlisted_share(keys) == 0);
    return all_repeat ? (double)keys->count : INFINITY;
}
