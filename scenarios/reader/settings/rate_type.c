/* The forms that `rate` takes. Every shape becomes points. */
#include "scenarios/reader/settings/parameters.h"

#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/settings/tables.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/rate_csv.h"

#define PARAMETER(field) offsetof(struct shape_parameters, field)

/* Straight lines through this many stay within 0.03% of a cosine's swing. */
enum { DAILY_SEGMENTS = 96 };

enum shape { SHAPE_RAMP, SHAPE_STEPS, SHAPE_POINTS, SHAPE_DAILY, SHAPE_CSV };

struct shape_parameters {
    struct rate_level from, to;
    int64_t at_ns, span_ns;
    struct value points;
    const char *file, *unit;
};

bool read_rate_level(const char *text, struct rate_level *level)
{
    bool in_bytes = g_str_has_suffix(text, "/s") || g_str_has_suffix(text, "ps");
    double per_s = 0;
    if (quantity_parse(text, in_bytes ? DIMENSION_BYTE_RATE : DIMENSION_NONE, &per_s) ||
        per_s < 0 || isinf(per_s))
        return false;
    *level = in_bytes ? (struct rate_level){.bytes_per_s = per_s}
                      : (struct rate_level){.records_per_s = per_s};
    return true;
}

static bool parse_level(struct reading *reading, const struct setting *setting,
                        const struct value *value, void *field)
{
    return read_rate_level(value->text, field) ||
           refuse_value(reading, setting, value,
                        "not a clear rate; write records per second as in 20000, bytes as in "
                        "\"50MB/s\", or bits as in \"1Gbit/s\"");
}

static const struct setting_type level_type = {.parse = parse_level};

static const struct word shape_words[] = {
    {.text = "ramp", .value = SHAPE_RAMP},     {.text = "steps", .value = SHAPE_STEPS},
    {.text = "points", .value = SHAPE_POINTS}, {.text = "daily", .value = SHAPE_DAILY},
    {.text = "csv", .value = SHAPE_CSV},       {0},
};

static const struct setting shape_rows[][5] = {
    [SHAPE_RAMP] =
        {{.name = "from", .type = &level_type, .offset = PARAMETER(from)},
         {.name = "to", .type = &level_type, .offset = PARAMETER(to)},
         {.name = "over", .type = &time_type, .offset = PARAMETER(span_ns), .max = LONGEST_RUN},
         {.name = "at",
          .type = &time_type,
          .offset = PARAMETER(at_ns),
          .fallback = "0",
          .max = LONGEST_RUN}},
    [SHAPE_STEPS] = {{.name = "steps", .type = &items_type, .offset = PARAMETER(points)}},
    [SHAPE_POINTS] = {{.name = "points", .type = &items_type, .offset = PARAMETER(points)}},
    [SHAPE_DAILY] = {{.name = "low", .type = &level_type, .offset = PARAMETER(from)},
                     {.name = "high", .type = &level_type, .offset = PARAMETER(to)},
                     {.name = "peak_at",
                      .type = &time_type,
                      .offset = PARAMETER(at_ns),
                      .derived = "half the period",
                      .max = LONGEST_RUN},
                     {.name = "period",
                      .type = &time_type,
                      .offset = PARAMETER(span_ns),
                      .fallback = "1d",
                      .min = "1s",
                      .max = LONGEST_RUN}},
    [SHAPE_CSV] = {{.name = "file", .type = &text_type, .offset = PARAMETER(file)},
                   {.name = "unit",
                    .type = &text_type,
                    .offset = PARAMETER(unit),
                    .derived = "records per second"}},
};

static const struct setting point_rows[] = {
    {.name = "at",
     .type = &time_type,
     .offset = offsetof(struct level_at, at_ns),
     .max = LONGEST_RUN},
    {.name = "rate", .type = &level_type, .offset = offsetof(struct level_at, level)},
    {0},
};

static void make_room(struct arena *arena, struct rate *rate, size_t points)
{
    rate->points = ARENA_NEW(arena, struct level_at, points);
}

static void add_point(struct rate *rate, int64_t at_ns, struct rate_level level)
{
    rate->points[rate->point_count++] = (struct level_at){at_ns, level};
}

static void draw_ramp(struct arena *arena, const struct shape_parameters *ramp, struct rate *rate)
{
    make_room(arena, rate, 3);
    if (ramp->at_ns > 0)
        add_point(rate, 0, ramp->from);
    add_point(rate, ramp->at_ns, ramp->from);
    add_point(rate, ramp->at_ns + ramp->span_ns, ramp->to);
}

static void draw_day(struct arena *arena, const struct shape_parameters *day, struct rate *rate)
{
    double peak_turns = day->at_ns < 0 ? 0.5 : (double)day->at_ns / (double)day->span_ns;
    make_room(arena, rate, DAILY_SEGMENTS + 1);
    rate->period_ns = day->span_ns;
    for (int i = 0; i <= DAILY_SEGMENTS; i++) {
        double high = (1 + cos(2 * G_PI * (i / (double)DAILY_SEGMENTS - peak_turns))) / 2;
        add_point(
            rate, day->span_ns * i / DAILY_SEGMENTS,
            (struct rate_level){(1 - high) * day->from.records_per_s + high * day->to.records_per_s,
                                (1 - high) * day->from.bytes_per_s + high * day->to.bytes_per_s});
    }
}

static bool parse_point(struct reading *reading, const struct setting *setting,
                        const struct value *item, struct level_at *point)
{
    if (item->kind == VALUE_GROUP)
        return parse_parameters(reading, setting, item, point_rows, point);
    if (item->count != 2)
        return refuse_value(
            reading, setting, item,
            "not a time and a rate; write them as ([\"0s\", 1000], [\"1m\", 5000])");
    return time_type.parse(reading, &point_rows[0], &item->items[0], &point->at_ns) &&
           level_type.parse(reading, &point_rows[1], &item->items[1], &point->level);
}

static bool refuse_points(struct reading *reading, const struct setting *setting,
                          const struct value *value)
{
    return refuse_value(reading, setting, value, "over the limit of %d points; use fewer",
                        MAX_RATE_POINTS);
}

/* The rate is 0 until the first point. */
static bool draw_points(struct reading *reading, const struct setting *setting,
                        const struct value *list, bool in_steps, struct rate *rate)
{
    if (list->count > MAX_RATE_POINTS)
        return refuse_points(reading, setting, list);
    make_room(reading->arena, rate, 2 * list->count + 1);
    struct level_at last = {0};
    bool is_whole = true;
    for (size_t i = 0; i < list->count; i++) {
        struct level_at point = {0};
        if (!parse_point(reading, setting, &list->items[i], &point)) {
            is_whole = false;
            continue;
        }
        if (point.at_ns < last.at_ns)
            return refuse_value(reading, setting, &list->items[i],
                                "it is earlier than the one before; sort them by time");
        if (i == 0 && point.at_ns > 0)
            add_point(rate, 0, last.level);
        if (point.at_ns > last.at_ns && (in_steps || i == 0))
            add_point(rate, point.at_ns, last.level);
        add_point(rate, point.at_ns, point.level);
        last = point;
    }
    return is_whole;
}

static bool draw_csv(struct reading *reading, const struct setting *setting,
                     const struct value *file, const char *unit, struct rate *rate)
{
    struct value members[] = {{.name = "shape", .source = file->source, .text = "points"}, {0}};
    if (!read_rate_csv(reading, file, unit, &members[1]))
        return false;
    if (members[1].count > MAX_RATE_POINTS)
        return refuse_points(reading, setting, file);
    members[1].name = "points";
    struct value *inlined = ARENA_NEW(reading->arena, struct value, 1);
    *inlined = value_of_items(reading->arena, VALUE_GROUP, NULL, members, G_N_ELEMENTS(members));
    rate->inlined = inlined;
    return draw_points(reading, setting, &members[1], false, rate);
}

/* Each file is read once. */
static bool draw_shared_csv(struct reading *reading, const struct setting *setting,
                            const struct value *file, const char *unit, struct rate *rate)
{
    struct {
        bool was_opened, is_read;
        struct rate rate;
        size_t weight;
    } *known = reading_memo(reading, sizeof *known, "rates %s\n%s", unit,
                            path_named_by(reading->arena, file));
    if (!known->was_opened && !reading_is_over(reading)) {
        known->rate = *rate;
        known->is_read = draw_csv(reading, setting, file, unit, &known->rate);
        known->weight = known->is_read ? value_weight(known->rate.inlined) : 0;
    }
    known->was_opened = true;
    *rate = known->rate;
    return known->is_read && add_values(reading, file->source, known->weight);
}

static bool parse_shape(struct reading *reading, const struct setting *setting,
                        const struct value *group, struct rate *rate)
{
    static const struct setting kind_row = {.name = "shape", .words = shape_words};
    enum shape shape = SHAPE_RAMP;
    struct shape_parameters given = {.at_ns = -1, .unit = ""};
    if (!parse_kind(reading, setting, group, &kind_row, &shape) ||
        !parse_parameters(reading, setting, group, shape_rows[shape], &given))
        return false;
    switch (shape) {
    case SHAPE_RAMP:
        draw_ramp(reading->arena, &given, rate);
        break;
    case SHAPE_DAILY:
        draw_day(reading->arena, &given, rate);
        break;
    case SHAPE_STEPS:
    case SHAPE_POINTS:
        return draw_points(reading, setting, &given.points, shape == SHAPE_STEPS, rate);
    case SHAPE_CSV:
        return draw_shared_csv(reading, setting, value_member(group, "file"), given.unit, rate);
    }
    return true;
}

static bool parse_steady(struct reading *reading, const struct setting *setting,
                         const struct value *value, struct rate_level *level)
{
    if (g_ascii_strcasecmp(value->text, "max") == 0)
        level->records_per_s = INFINITY;
    else if (!read_rate_level(value->text, level) || level->records_per_s + level->bytes_per_s == 0)
        return refuse_value(reading, setting, value,
                            "not a clear rate above 0; write records per second as in 20000, "
                            "bytes as in \"50MB/s\", bits as in \"1Gbit/s\", \"max\", or a shape");
    return true;
}

static bool parse_rate(struct reading *reading, const struct setting *setting,
                       const struct value *value, void *field)
{
    struct rate rate = {.period_ns = SIM_NEVER};
    bool is_read = value->kind == VALUE_GROUP ? parse_shape(reading, setting, value, &rate)
                                              : parse_steady(reading, setting, value, &rate.steady);
    if (is_read)
        *(struct rate *)field = rate;
    return is_read;
}

static const char *show_rate(struct arena *arena, const struct setting *setting G_GNUC_UNUSED,
                             const void *field)
{
    const struct rate *rate = field;
    if (rate->point_count > 0)
        return NULL;
    if (rate->steady.bytes_per_s > 0)
        return quantity_show(arena, rate->steady.bytes_per_s, DIMENSION_BYTE_RATE);
    if (isinf(rate->steady.records_per_s))
        return "max";
    return quantity_show(arena, rate->steady.records_per_s, DIMENSION_NONE);
}

const struct setting_type rate_type = {.takes = "records per second, byte rate, max, shape",
                                       .has_parameters = true,
                                       .parse = parse_rate,
                                       .show = show_rate};
