#include "models/protocol/hashes.h"

#include <zlib.h>

#include <glib.h>

static uint32_t little_endian(const uint8_t *bytes, size_t count)
{
    uint32_t word = 0;
    while (count--)
        word = word << 8 | bytes[count];
    return word;
}

/* Austin Appleby's MurmurHash2, with Kafka's initial value. */
static uint32_t murmur2(const uint8_t *bytes, size_t count)
{
    const uint32_t multiplier = 0x5bd1e995;
    uint32_t hash = 0x9747b28c ^ (uint32_t)count;
    for (; count >= 4; bytes += 4, count -= 4) {
        uint32_t word = little_endian(bytes, 4) * multiplier;
        hash = hash * multiplier ^ (word ^ word >> 24) * multiplier;
    }
    if (count)
        hash = (hash ^ little_endian(bytes, count)) * multiplier;
    hash = (hash ^ hash >> 13) * multiplier;
    return hash ^ hash >> 15;
}

int32_t partition_for_key(const void *key, size_t key_bytes, int32_t partition_count)
{
    return (int32_t)(murmur2(key, key_bytes) & INT32_MAX) % partition_count;
}

static uint32_t java_string_hash(const char *text)
{
    g_autofree gunichar2 *units = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
    uint32_t hash = 0;
    for (const gunichar2 *unit = units; unit && *unit; unit++)
        hash = 31 * hash + *unit;
    return hash;
}

/* Kafka's Utils.abs(), which gives 0 for the one value that has no negative. */
static int32_t magnitude(uint32_t bits)
{
    return (int32_t)((bits >> 31 ? -bits : bits) & INT32_MAX);
}

int32_t partition_for_group(const char *group_id, int32_t partition_count)
{
    return magnitude(java_string_hash(group_id)) % partition_count;
}

int32_t fetcher_for_partition(const char *topic, int32_t partition, int32_t fetcher_count)
{
    return magnitude(31 * java_string_hash(topic) + (uint32_t)partition) % fetcher_count;
}

int32_t partition_for_key_by_crc32(const void *key, size_t key_bytes, int32_t partition_count)
{
    return (int32_t)(crc32_z(0, key, key_bytes) % (uint32_t)partition_count);
}

int32_t partition_for_key_by_fnv1a(const void *key, size_t key_bytes, int32_t partition_count)
{
    uint32_t hash = 0x811c9dc5;
    for (size_t i = 0; i < key_bytes; i++)
        hash = (hash ^ ((const uint8_t *)key)[i]) * 0x01000193;
    return magnitude(hash) % partition_count;
}
