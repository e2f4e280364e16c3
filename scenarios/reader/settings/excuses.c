#include "scenarios/reader/settings/excuses.h"

const struct standing excuses[EXCUSE_COUNT] = {
    [NO_EXCUSE] = {SETTING_APPLIED, NULL},

    [ABOUT_ADDRESSES] = {SETTING_IRRELEVANT, "names and addresses cost nothing"},
    [ABOUT_ADMINISTRATION] = {SETTING_IRRELEVANT, "it concerns administration, not traffic"},
    [ABOUT_CLIENT_MEMORY] = {SETTING_IRRELEVANT,
                             "a client needs only what its Kafka settings reserve"},
    [ABOUT_LISTENERS] =
        {SETTING_IRRELEVANT,
         "tls, security.protocol and security.inter.broker.protocol say what is encrypted"},
    [ABOUT_MONITORING] = {SETTING_IRRELEVANT, "it concerns monitoring"},
    [ABOUT_OTHER_GROUPS] = {SETTING_IRRELEVANT,
                            "it concerns share or streams groups, not consumer groups"},
    [ABOUT_SECURITY] = {SETTING_IRRELEVANT, "it concerns credentials and logging in"},
    [ABOUT_SERIALIZERS] = {SETTING_IRRELEVANT, "record_size is the size once serialized"},
    [ABOUT_ZOOKEEPER] = {SETTING_IRRELEVANT,
                         "it concerns ZooKeeper, and control is always KRaft's here"},

    [NO_ASSIGNORS] = {SETTING_NOT_MODELLED,
                      "the range assignor is simulated, with eager rebalances"},
    [NO_BROKER_FAILURES] = {SETTING_NOT_MODELLED,
                            "brokers never fail or restart, and leaders never move"},
    [NO_CHECKSUMS] = {SETTING_NOT_MODELLED, "consumers always check CRCs"},
    [NO_CLIENT_CORES] = {SETTING_NOT_MODELLED, "each of a client's threads has a core to itself"},
    [NO_CLIENT_SYSTEM] = {SETTING_NOT_MODELLED,
                          "memory, scheduling and the JVM are simulated on brokers only"},
    [NO_COMPACTION] = {SETTING_NOT_MODELLED, "logs are never compacted"},
    [NO_COMPRESSED_COMMITS] = {SETTING_NOT_MODELLED, "the log of commits is not compressed"},
    [NO_CONNECTION_LIMITS] = {SETTING_NOT_MODELLED,
                              "connections are never refused, or closed when idle"},
    [NO_CONSUMER_PROTOCOL] = {SETTING_NOT_MODELLED, "the classic group protocol is simulated"},
    [NO_CONSUMER_RETRIES] = {SETTING_NOT_MODELLED,
                             "consumers keep their connections, and always wait retry.backoff.ms"},
    [NO_COORDINATOR_LIMITS] =
        {SETTING_NOT_MODELLED,
         "the coordinator accepts every member and commit, and keeps all offsets"},
    [NO_CUSTOM_PARTITIONERS] = {SETTING_NOT_MODELLED,
                                "the built-in partitioner is simulated; give each partition's "
                                "share, as in keys = [0.5, 0.3, 0.2]"},
    [NO_DISK_TYPES] = {SETTING_NOT_MODELLED,
                       "the disk is what its throughput, iops and latency say"},
    [NO_FOLLOWER_READS] = {SETTING_NOT_MODELLED, "clients use leaders, whatever their zone"},
    [NO_HOUSEKEEPING] = {SETTING_NOT_MODELLED, "this background work costs nothing"},

    [NO_MACHINES] = {SETTING_NOT_MODELLED, "the machine is what cores, memory, nic and disks say"},
    [NO_METADATA_REFRESH] = {SETTING_NOT_MODELLED, "clients always know the leaders"},
    [NO_OLD_FORMATS] = {SETTING_NOT_MODELLED,
                        "records are in the current format, and are never converted"},
    [NO_OTHER_QUOTAS] =
        {SETTING_NOT_MODELLED,
         "only producer_byte_rate, consumer_byte_rate and request_percentage throttle"},
    [NO_OTHER_ROLLS] = {SETTING_NOT_MODELLED,
                        "only a topic's segment.bytes and segment.ms roll its segments"},
    [NO_PLUGINS] = {SETTING_NOT_MODELLED, "plug-in code costs nothing"},
    [NO_PRODUCER_EXPIRY] = {SETTING_NOT_MODELLED, "leaders never forget a producer's sequence"},
    [NO_REQUEST_MEMORY] = {SETTING_NOT_MODELLED, "the request queue is limited by count alone"},
    [NO_REQUEST_TIMEOUTS] = {SETTING_NOT_MODELLED, "only producers' requests time out"},
    [NO_SYSCTLS] =
        {SETTING_NOT_MODELLED,
         "only the sysctls that limit socket buffers, dirty pages and swapping are simulated"},
    [NO_TIERED_STORAGE] = {SETTING_NOT_MODELLED, "all data stays on local disks"},
    [NO_TRANSACTIONS] =
        {SETTING_NOT_MODELLED,
         "transactions have one phase and hold no offsets, and their coordinator keeps all state"},
};
