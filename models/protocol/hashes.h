/* The hashes by which Kafka places keys, groups and partitions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* P8. */
int32_t partition_for_key(const void *key, size_t key_bytes, int32_t partition_count);
/* L4. */
int32_t partition_for_key_by_crc32(const void *key, size_t key_bytes, int32_t partition_count);
int32_t partition_for_key_by_fnv1a(const void *key, size_t key_bytes, int32_t partition_count);
/* G1: a partition of the offsets topic. */
int32_t partition_for_group(const char *group_id, int32_t partition_count);
/* R1. */
int32_t fetcher_for_partition(const char *topic, int32_t partition, int32_t fetcher_count);
