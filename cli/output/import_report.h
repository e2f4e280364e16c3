#pragma once

#include "scenarios/reader/import/import.h"

/* With `lists_all`, what is applied or irrelevant is named too. */
void print_import_screen(const struct import_request *request, const struct imported *imported,
                         bool lists_all);
void print_import_json(const struct import_request *request, const struct imported *imported);
