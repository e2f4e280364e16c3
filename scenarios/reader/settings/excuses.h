/* Why a setting that is known is not applied. */
#pragma once

#include "scenarios/reader/scenario.h"

enum excuse {
    NO_EXCUSE,

    ABOUT_ADDRESSES,
    ABOUT_ADMINISTRATION,
    ABOUT_CLIENT_MEMORY,
    ABOUT_LISTENERS,
    ABOUT_MONITORING,
    ABOUT_OTHER_GROUPS,
    ABOUT_SECURITY, /* the value is never kept */
    ABOUT_SERIALIZERS,
    ABOUT_ZOOKEEPER,

    NO_ASSIGNORS,
    NO_BROKER_FAILURES,
    NO_CHECKSUMS,
    NO_CLIENT_CORES,
    NO_CLIENT_SYSTEM,
    NO_COMPACTION,
    NO_COMPRESSED_COMMITS,
    NO_CONNECTION_LIMITS,
    NO_CONSUMER_PROTOCOL,
    NO_CONSUMER_RETRIES,
    NO_COORDINATOR_LIMITS,
    NO_CUSTOM_PARTITIONERS,
    NO_DISK_TYPES,
    NO_FOLLOWER_READS,
    NO_HOUSEKEEPING,

    NO_MACHINES,
    NO_METADATA_REFRESH,
    NO_OLD_FORMATS,
    NO_OTHER_QUOTAS,
    NO_OTHER_ROLLS,
    NO_PLUGINS,
    NO_PRODUCER_EXPIRY,
    NO_REQUEST_MEMORY,
    NO_REQUEST_TIMEOUTS,
    NO_SYSCTLS,
    NO_TIERED_STORAGE,
    NO_TRANSACTIONS,

    EXCUSE_COUNT
};

struct standing {
    enum setting_status status;
    const char *remark;
};

extern const struct standing excuses[EXCUSE_COUNT];
