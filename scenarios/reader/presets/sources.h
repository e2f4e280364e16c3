/* Where the presets' figures come from. */
#pragma once

#include <stddef.h>

struct source {
    const char *title, *date, *address;
};

extern const struct source ec2_guide, ec2_prices, ebs_prices, ec2_burst_trial, netflix_planning;
extern const struct source confluent_benchmark, vanlightly_benchmark, published_fit;
extern const struct source msk_sizing, msk_guide;
extern const struct source gcp_machine_types, azure_sizes, price_tables;
