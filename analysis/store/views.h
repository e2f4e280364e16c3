/* The views that answer common questions. */
#pragma once

#include "analysis/store/sql.h"

/* Adds those that are missing. */
void create_views(struct sql *sql);
