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
    [ABOUT_OTHER_NAMES] =
        {SETTING_IRRELEVANT,
         "librdkafka has two names for it, and if both are given, the other wins"},
    [ABOUT_SECURITY] = {SETTING_IRRELEVANT, "it concerns credentials and logging in"},
    [ABOUT_SERIALIZERS] = {SETTING_IRRELEVANT, "record_size is the size once serialized"},
    [ABOUT_ZOOKEEPER] = {SETTING_IRRELEVANT,
                         "it concerns ZooKeeper, and control is always KRaft's here"},

    [NO_ASSIGNORS] = {SETTING_NOT_MODELLED,
                      "custom assignors are not; the default one is simulated"},

    [NO_CHECKSUMS] = {SETTING_NOT_MODELLED, "checking CRCs is part of the cost of a response"},
    [NO_CLEANER_DETAIL] = {SETTING_NOT_MODELLED, "a cleaner works a MiB at a time"},
    [NO_CLIENT_CORES] = {SETTING_NOT_MODELLED, "each of a client's threads has a core to itself"},
    [NO_CLIENT_SYSTEM] = {SETTING_NOT_MODELLED,
                          "memory, scheduling and the JVM are simulated on brokers only"},
    [NO_COMPRESSED_COMMITS] = {SETTING_NOT_MODELLED, "the log of commits is not compressed"},
    [NO_CONNECTION_LIMITS] = {SETTING_NOT_MODELLED,
                              "connections are never refused, or closed when idle"},
    [NO_CONSUMER_PROTOCOL] =
        {SETTING_NOT_MODELLED,
         "the consumer protocol is simulated from 4.0 on, with no limits or migration"},
    [NO_CONSUMER_RETRIES] = {SETTING_NOT_MODELLED,
                             "consumers wait as long as Kafka's defaults say"},
    [NO_COORDINATOR_LIMITS] =
        {SETTING_NOT_MODELLED,
         "the coordinator accepts every member and commit, and keeps all offsets"},
    [NO_CUSTOM_PARTITIONERS] = {SETTING_NOT_MODELLED,
                                "the built-in partitioner is simulated; give each partition's "
                                "share, as in keys = [0.5, 0.3, 0.2]"},
    [NO_DECOMPRESSED_LIMIT] = {SETTING_NOT_MODELLED,
                               "leaders limit only the size of a batch as it is sent"},
    [NO_EARLY_ELIGIBLE_REPLICAS] = {SETTING_NOT_MODELLED,
                                    "from 4.0 on, give eligible_leader_replicas"},
    [NO_GIVING_UP] = {SETTING_NOT_MODELLED, "a broker waits for the controller without a limit"},
    [NO_HOUSEKEEPING] = {SETTING_NOT_MODELLED, "this background work costs nothing"},
    [NO_LIBRDKAFKA_DETAIL] = {SETTING_NOT_MODELLED,
                              "librdkafka is simulated with its default for this"},
    [NO_METADATA_REFRESH] =
        {SETTING_NOT_MODELLED,
         "clients know every broker, and ask for leaders after an error or at metadata.max.age.ms"},
    [NO_OLD_FORMATS] = {SETTING_NOT_MODELLED,
                        "records are in the current format, and are never converted"},
    [NO_OTHER_QUOTAS] =
        {SETTING_NOT_MODELLED,
         "only producer_byte_rate, consumer_byte_rate and request_percentage throttle"},
    [NO_OTHER_ROLLS] = {SETTING_NOT_MODELLED,
                        "only a topic's segment.bytes and segment.ms roll its segments"},
    [NO_PLUGINS] = {SETTING_NOT_MODELLED, "plug-in code costs nothing"},
    [NO_PRODUCER_EXPIRY] = {SETTING_NOT_MODELLED, "leaders never forget a producer's sequence"},
    [NO_PRODUCER_RACKS] = {SETTING_NOT_MODELLED, "producers ignore zones"},
    [NO_QUORUM_DETAIL] =
        {SETTING_NOT_MODELLED,
         "controllers elect and commit in one round trip, and their log takes no room"},
    [NO_REPLICA_SELECTORS] =
        {SETTING_NOT_MODELLED,
         "leaders serve all reads; only LeaderSelector and RackAwareReplicaSelector are simulated"},
    [NO_REQUEST_MEMORY] = {SETTING_NOT_MODELLED, "the request queue is limited by count alone"},
    [NO_REQUEST_TIMEOUTS] =
        {SETTING_NOT_MODELLED,
         "only request.timeout.ms, or librdkafka's socket.timeout.ms, ends a request"},
    [NO_STANDING_THROTTLES] =
        {SETTING_NOT_MODELLED,
         "replication is throttled only by the throttle of a reassign or scale event"},
    [NO_SYSCTLS] =
        {SETTING_NOT_MODELLED,
         "only the sysctls that limit socket buffers, dirty pages and swapping are simulated"},
    [NO_TIERED_STORAGE] = {SETTING_NOT_MODELLED, "all data stays on local disks"},
    [NO_TRANSACTIONS] = {SETTING_NOT_MODELLED,
                         "transactions have one phase, and their coordinator keeps all state"},
};
