#include "scenarios/reader/presets/machines.h"

#include <glib.h>

static const struct provider ec2 = {"Amazon EC2", &ec2_guide, &ec2_prices, .is_aws = true};
static const struct provider msk = {"Amazon MSK", &ec2_guide, &msk_sizing, true, true};
static const struct provider gcp = {"Google Cloud", &gcp_machine_types, .prices = &price_tables};
static const struct provider azure = {"Azure", &azure_sizes, .prices = &price_tables};

/* The speed of one vCPU, by processor. */
#define SKYLAKE 0.9, &published_fit
#define GRAVITON_3 1, NULL
#define CASCADE_LAKE 1, NULL
#define ICE_LAKE 1, NULL

static const struct family m5 = {&ec2, SKYLAKE};
static const struct family m7g = {&ec2, GRAVITON_3};
static const struct family i3en = {&ec2, SKYLAKE};
static const struct family c5n = {&ec2, SKYLAKE};
static const struct family msk_m5 = {&msk, SKYLAKE};
static const struct family msk_m7g = {&msk, GRAVITON_3};
static const struct family n2 = {&gcp, CASCADE_LAKE};
static const struct family dsv5 = {&azure, ICE_LAKE};

static const struct drive nvme_1250 = {1250, 163.5, 32500, &confluent_benchmark, "i3en.2xlarge"};
static const struct drive nvme_2500 = {2500, 327, 65000, &confluent_benchmark, "i3en.2xlarge"};
static const struct drive nvme_7500 = {7500, 1000, 200000, &vanlightly_benchmark, "i3en.6xlarge"};

/* Name, family, vCPUs, GiB, network Gbit/s, storage link MB/s and IOPS, $/h, local drives. */
const struct machine machines[] = {
    {"m5.large", &m5, 2, 8, {0.75, 10}, {81.25, 593.75}, {3600, 18750}, 0.096, 0, NULL},
    {"m5.xlarge", &m5, 4, 16, {1.25, 10}, {143.75, 593.75}, {6000, 18750}, 0.192, 0, NULL},
    {"m5.2xlarge", &m5, 8, 32, {2.5, 10}, {287.5, 593.75}, {12000, 18750}, 0.384, 0, NULL},
    {"m5.4xlarge", &m5, 16, 64, {5, 10}, {593.75, 0}, {18750, 0}, 0.768, 0, NULL},
    {"m5.8xlarge", &m5, 32, 128, {10, 0}, {850, 0}, {30000, 0}, 1.536, 0, NULL},
    {"m5.12xlarge", &m5, 48, 192, {12, 0}, {1187.5, 0}, {40000, 0}, 2.304, 0, NULL},
    {"m5.16xlarge", &m5, 64, 256, {20, 0}, {1700, 0}, {60000, 0}, 3.072, 0, NULL},
    {"m5.24xlarge", &m5, 96, 384, {25, 0}, {2375, 0}, {80000, 0}, 4.608, 0, NULL},
    {"m7g.large", &m7g, 2, 8, {0.937, 12.5}, {78.75, 1250}, {3600, 40000}, 0.0816, 0, NULL},
    {"m7g.xlarge", &m7g, 4, 16, {1.876, 12.5}, {156.25, 1250}, {6000, 40000}, 0.1632, 0, NULL},
    {"m7g.2xlarge", &m7g, 8, 32, {3.75, 15}, {312.5, 1250}, {12000, 40000}, 0.3264, 0, NULL},
    {"m7g.4xlarge", &m7g, 16, 64, {7.5, 15}, {625, 1250}, {20000, 40000}, 0.6528, 0, NULL},
    {"m7g.8xlarge", &m7g, 32, 128, {15, 0}, {1250, 0}, {40000, 0}, 1.3056, 0, NULL},
    {"m7g.12xlarge", &m7g, 48, 192, {22.5, 0}, {1875, 0}, {60000, 0}, 1.9584, 0, NULL},
    {"m7g.16xlarge", &m7g, 64, 256, {30, 0}, {2500, 0}, {80000, 0}, 2.6112, 0, NULL},
    {"i3en.large", &i3en, 2, 16, {2.1, 25}, {72.1, 593.75}, {3000, 20000}, 0.226, 1, &nvme_1250},
    {"i3en.xlarge", &i3en, 4, 32, {4.2, 25}, {144.2, 593.75}, {6000, 20000}, 0.452, 1, &nvme_2500},
    {"i3en.2xlarge",
     &i3en,
     8,
     64,
     {8.4, 25},
     {288.39, 593.75},
     {12000, 20000},
     0.904,
     2,
     &nvme_2500},
    {"i3en.3xlarge",
     &i3en,
     12,
     96,
     {12.5, 25},
     {475, 593.75},
     {15000, 20000},
     1.356,
     1,
     &nvme_7500},
    {"i3en.6xlarge", &i3en, 24, 192, {25, 0}, {593.75, 0}, {20000, 0}, 2.712, 2, &nvme_7500},
    {"i3en.12xlarge", &i3en, 48, 384, {50, 0}, {1187.5, 0}, {40000, 0}, 5.424, 4, &nvme_7500},
    {"i3en.24xlarge", &i3en, 96, 768, {100, 0}, {2375, 0}, {80000, 0}, 10.848, 8, &nvme_7500},
    {"c5n.2xlarge", &c5n, 8, 21, {10, 25}, {287.5, 593.75}, {10000, 20000}, 0.432, 0, NULL},
    {"c5n.9xlarge", &c5n, 36, 96, {50, 0}, {1187.5, 0}, {40000, 0}, 1.944, 0, NULL},
    {"kafka.m5.large", &msk_m5, 2, 8, {0.75, 10}, {81, 593.75}, {3600, 18750}, 0.21, 0, NULL},
    {"kafka.m5.xlarge", &msk_m5, 4, 16, {1.25, 10}, {144, 593.75}, {6000, 18750}, 0.42, 0, NULL},
    {"kafka.m5.2xlarge", &msk_m5, 8, 32, {2.5, 10}, {250, 593.75}, {12000, 18750}, 0.84, 0, NULL},
    {"kafka.m5.4xlarge", &msk_m5, 16, 64, {5, 10}, {593.75, 0}, {18750, 0}, 1.68, 0, NULL},
    {"kafka.m5.8xlarge", &msk_m5, 32, 128, {10, 0}, {850, 0}, {30000, 0}, 3.36, 0, NULL},
    {"kafka.m5.12xlarge", &msk_m5, 48, 192, {12, 0}, {1000, 0}, {40000, 0}, 5.04, 0, NULL},
    {"kafka.m5.16xlarge", &msk_m5, 64, 256, {20, 0}, {1000, 0}, {60000, 0}, 6.72, 0, NULL},
    {"kafka.m5.24xlarge", &msk_m5, 96, 384, {25, 0}, {1000, 0}, {80000, 0}, 10.08, 0, NULL},
    {"kafka.m7g.large",
     &msk_m7g,
     2,
     8,
     {0.937, 12.5},
     {78.75, 1250},
     {3600, 40000},
     0.204,
     0,
     NULL},
    {"kafka.m7g.xlarge",
     &msk_m7g,
     4,
     16,
     {1.876, 12.5},
     {156.25, 1250},
     {6000, 40000},
     0.408,
     0,
     NULL},
    {"kafka.m7g.2xlarge",
     &msk_m7g,
     8,
     32,
     {3.75, 15},
     {312.5, 1250},
     {12000, 40000},
     0.816,
     0,
     NULL},
    {"kafka.m7g.4xlarge", &msk_m7g, 16, 64, {7.5, 15}, {625, 1250}, {20000, 40000}, 1.632, 0, NULL},
    {"kafka.m7g.8xlarge", &msk_m7g, 32, 128, {15, 0}, {1000, 0}, {40000, 0}, 3.264, 0, NULL},
    {"kafka.m7g.12xlarge", &msk_m7g, 48, 192, {22.5, 0}, {1000, 0}, {60000, 0}, 4.896, 0, NULL},
    {"kafka.m7g.16xlarge", &msk_m7g, 64, 256, {30, 0}, {1000, 0}, {80000, 0}, 6.528, 0, NULL},
    {"n2-standard-4", &n2, 4, 16, {10, 0}, {0, 0}, {0, 0}, 0.1942, 0, NULL},
    {"n2-standard-8", &n2, 8, 32, {16, 0}, {0, 0}, {0, 0}, 0.3885, 0, NULL},
    {"n2-standard-16", &n2, 16, 64, {32, 0}, {0, 0}, {0, 0}, 0.7769, 0, NULL},
    {"n2-standard-32", &n2, 32, 128, {32, 0}, {0, 0}, {0, 0}, 0, 0, NULL},
    {"Standard_D2s_v5", &dsv5, 2, 8, {12.5, 0}, {85, 1200}, {3750, 10000}, 0.096, 0, NULL},
    {"Standard_D4s_v5", &dsv5, 4, 16, {12.5, 0}, {145, 1200}, {6400, 20000}, 0.192, 0, NULL},
    {"Standard_D8s_v5", &dsv5, 8, 32, {12.5, 0}, {290, 1200}, {12800, 20000}, 0.384, 0, NULL},
    {"Standard_D16s_v5", &dsv5, 16, 64, {12.5, 0}, {600, 1200}, {25600, 40000}, 0.768, 0, NULL},
    {"Standard_D32s_v5", &dsv5, 32, 128, {16, 0}, {865, 2000}, {51200, 80000}, 1.536, 0, NULL},
};
const size_t machine_count = G_N_ELEMENTS(machines);
