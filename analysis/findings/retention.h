/* What retention means for the future, if the standing demand goes on. */
#pragma once

#include "analysis/findings/subject.h"

struct disk_room {
    struct subject disk; /* its evidence is NULL if no disk's capacity is stated */
    double capacity_bytes, steady_bytes;
    double lasts_s; /* from the end of the run; INFINITY if it does not fill within a year */
};

/* The first to fill, or else the one that ends up fullest. */
struct disk_room tightest_disk(const struct evidence *evidence);

struct retention_limit {
    const char *topic, *setting; /* NULL if nothing is ever deleted */
    double age_s;                /* from which a record may be deleted */
};

/* Among a group's topics. */
struct retention_limit first_retention_limit(const struct subject *group);
