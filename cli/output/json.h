/* Results as JSON. Functions return a new reference, and take those that they are given. */
#pragma once

#include <jansson.h>

#include "analysis/experiments/comparison.h"

struct member {
    const char *key;
    json_t *value;
};

/* JSON_OBJECT({"key", value}, ...) */
#define JSON_OBJECT(...) object_json((const struct member[]){__VA_ARGS__, {NULL, NULL}})

json_t *object_json(const struct member *members);
json_t *list_json(GArray *items, json_t *(*item_json)(const void *item));
/* NULL and NAN become null. */
json_t *text_json(const char *text);
json_t *number_json(double number);

json_t *texts_json(const GPtrArray *texts);
/* Of a struct setting_in_effect. */
json_t *setting_json(const void *item);
/* The short names of its assumed inputs. */
json_t *assumed_json(const struct scenario *scenario);
json_t *variant_json(const struct variant *variant);
json_t *comparison_json(const struct comparison *comparison);

void print_json(json_t *document);
