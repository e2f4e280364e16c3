#include "scenarios/reader/import/settle/settle.h"

#include <math.h>

#include "scenarios/reader/measured/dashboard_column.h"
#include "scenarios/reader/text/patterns.h"
#include "sim/units.h"

enum { MOST_POINTS = 300, MOST_SHARES = 1000 };
/* The largest partition against the mean. Segments that expire one by one make less than this. */
#define LEAST_SKEW 1.2

/* Words of a legend that name no topic. */
static const char other_words[] =
    "^(.*(messages|bytes)[-_ "
    "]?in.*|messages?|bytes?|in|per|sec(ond)?|s|i?rate|sum|avg|by|total|all|value|"
    "topics?|cluster|kafka(-?\\d.*|[._].*)?|(broker|node|instance)s?(-?\\d.*)?|b-\\d.*|\\w+"
    "MinuteRate|[\\d.-]+)$";

static const struct metric *records_metric(void)
{
    return metric_find("messages_in_per_s");
}

static const struct metric *bytes_metric(void)
{
    return metric_find("bytes_in_per_s");
}

/* By its label, or as the one word of its legend that is left. NULL for a broker's or the
 * cluster's. */
static const char *topic_of(struct survey *survey, const char *heading)
{
    const char *label = capture(survey->arena, "\\btopic ?[=:] ?\"?([\\w.-]+)", heading);
    if (label || matches("[={]|:\\d", heading))
        return label;
    if (!tally(survey->reading, TALLY_LIST_ITEMS, NULL, strlen(heading) / strlen("a ")))
        return NULL;
    g_auto(GStrv) words = regex_split("[^\\w\\x80-\\xff.-]+", heading);
    const char *name = NULL;
    int names = 0;
    for (char **word = words; *word; word++) {
        if (g_hash_table_contains(survey->by_key[SECTION_TOPICS], *word))
            return arena_printf(survey->arena, "%s", *word);
        if (**word && !matches(other_words, *word) && names++ == 0)
            name = *word;
    }
    return names == 1 && is_valid_name(name) ? arena_printf(survey->arena, "%s", name) : NULL;
}

static void note_span(struct survey *survey, const struct column *column)
{
    const struct reading_at *readings = (const struct reading_at *)column->readings->data;
    survey->first_us = fmin(survey->first_us, readings[0].us);
    survey->last_us = fmax(survey->last_us, readings[column->readings->len - 1].us);
}

void deal_columns(struct survey *survey)
{
    const GArray *columns = g_steal_pointer(&survey->columns);
    survey->first_us = INFINITY;
    survey->last_us = -INFINITY;
    for (guint i = 0; columns && i < columns->len; i++) {
        const struct column *column = &g_array_index(columns, struct column, i);
        const char *name = topic_of(survey, column->heading);
        if (column->metric != records_metric() && column->metric != bytes_metric()) {
            note_assumption(survey->reading, column->file,
                            "only MessagesInPerSec and BytesInPerSec are imported; the other "
                            "columns serve `brokersim calibrate`");
            continue;
        }
        if (column->readings->len == 0 || (name && is_internal_topic(name)))
            continue;
        GArray **own = name ? &topic_named(survey, name, column->file)->columns : &survey->columns;
        if (!*own)
            *own = arena_array(survey->arena, sizeof(struct column));
        g_array_append_vals(*own, column, 1);
        survey->has_topic_rates |= name != NULL;
        note_span(survey, column);
        if (survey->last_us > survey->first_us) {
            struct fact duration = stated(
                RANK_HINTED, column->file, "duration",
                quantity_show(survey->arena, (survey->last_us - survey->first_us) * NS_PER_US,
                              DIMENSION_TIME));
            duration.note = "all that the dashboard shows; a shorter run plays its start";
            part_add(survey, scenario_part(survey), duration);
        }
    }
}

static double mean_of(const GArray *series, guint from, guint to)
{
    double sum = 0;
    for (guint i = from; i < to; i++)
        sum += g_array_index(series, struct reading_at, i).value;
    return sum / MAX(to - from, 1);
}

static double mean_rate(const GArray *columns, const struct metric *metric)
{
    g_autoptr(GArray) series = series_of(columns, metric);
    return mean_of(series, 0, series->len);
}

static double total_bytes(const struct part *topic)
{
    double bytes = 0;
    for (guint i = 0; topic->sizes && i < topic->sizes->len; i++)
        bytes += g_array_index(topic->sizes, double, i);
    return bytes;
}

static double weight_by_rate(const struct part *topic)
{
    if (!topic->columns)
        return 0;
    double records_per_s = mean_rate(topic->columns, records_metric());
    return records_per_s > 0 ? records_per_s
                             : mean_rate(topic->columns, bytes_metric()) / USUAL_RECORD_BYTES;
}

static double weight_by_partitions(const struct part *topic)
{
    return (double)MAX(part_number(topic, "partitions", 1), 1);
}

void weigh_topics(struct survey *survey)
{
    double (*const scales[])(const struct part *) = {weight_by_rate, total_bytes,
                                                     weight_by_partitions};
    double sum = 0;
    for (size_t scale = 0; scale < G_N_ELEMENTS(scales) && sum == 0; scale++) {
        for (guint i = 0; i < survey->parts[SECTION_TOPICS]->len; i++) {
            struct part *topic = survey->parts[SECTION_TOPICS]->pdata[i];
            topic->weight = scales[scale](topic);
            sum += topic->weight;
        }
    }
}

static double largest_bytes(const struct part *topic)
{
    double largest = 0;
    for (guint i = 0; i < topic->sizes->len; i++)
        largest = fmax(largest, g_array_index(topic->sizes, double, i));
    return largest;
}

bool is_skewed(const struct part *topic)
{
    return topic->sizes && topic->sizes->len <= MOST_SHARES &&
           topic->sizes->len == part_number(topic, "partitions", 0) &&
           largest_bytes(topic) * topic->sizes->len > LEAST_SKEW * total_bytes(topic);
}

double rounded(double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.4g", number), NULL);
}

void add_skew(struct survey *survey, struct part *producer, const struct part *topic)
{
    guint count = topic->sizes->len;
    double *shares = ARENA_NEW(survey->arena, double, count);
    double bytes = total_bytes(topic);
    for (guint i = 0; i < count; i++)
        shares[i] = rounded(g_array_index(topic->sizes, double, i) / bytes);
    struct fact keys = stated(RANK_DESCRIBED, topic->sizes_source, "keys", "");
    keys.note = "each partition's share of the bytes on disk";
    part_add(survey, producer, holding(keys, number_list(survey->arena, shares, count)));
}

static struct value rate_value(struct arena *arena, double rate, const char *unit)
{
    return (struct value){
        .text =
            arena_printf(arena, "%s%s", quantity_show(arena, rounded(rate), DIMENSION_NONE), unit)};
}

/* Rows are averaged in equal spans, if there are too many for a file that people read. */
static GArray *thinned(struct arena *arena, const GArray *series)
{
    const struct reading_at *readings = (const struct reading_at *)series->data;
    guint step = (series->len + MOST_POINTS - 1) / MOST_POINTS;
    GArray *points = arena_array(arena, sizeof(struct reading_at));
    for (guint from = 0; from < series->len; from += step) {
        guint to = MIN(from + step, series->len);
        double us = from == 0 ? readings[0].us : (readings[from].us + readings[to - 1].us) / 2;
        g_array_append_vals(points, &(struct reading_at){us, mean_of(series, from, to)}, 1);
    }
    return points;
}

static struct value rate_shape(struct survey *survey, const struct measured_rate *rate,
                               double share)
{
    struct arena *arena = survey->arena;
    GArray *points = arena_array(arena, sizeof(struct value));
    bool is_steady = true;
    for (guint i = 0; i < rate->points->len; i++) {
        struct reading_at reading = g_array_index(rate->points, struct reading_at, i);
        const struct value pair[] = {
            {.text =
                 quantity_show(arena, (reading.us - survey->first_us) * NS_PER_US, DIMENSION_TIME)},
            rate_value(arena, share * reading.value, rate->unit)};
        struct value point = value_of_items(arena, VALUE_LIST, NULL, pair, G_N_ELEMENTS(pair));
        g_array_append_val(points, point);
        is_steady &=
            g_str_equal(pair[1].text, g_array_index(points, struct value, 0).items[1].text);
    }
    if (is_steady)
        return g_array_index(points, struct value, 0).items[1];
    const struct value members[] = {
        {.name = "shape", .text = "points"},
        value_of_items(arena, VALUE_LIST, "points", (struct value *)points->data, points->len)};
    return value_of_items(arena, VALUE_GROUP, NULL, members, G_N_ELEMENTS(members));
}

static const char *file_with(const GArray *columns, const struct metric *metric)
{
    guint i = 0;
    while (i + 1 < columns->len && g_array_index(columns, struct column, i).metric != metric)
        i++;
    return g_array_index(columns, struct column, i).file;
}

bool compresses(const struct part *producer)
{
    const char *codec = part_text(producer, "compression.type");
    codec = codec ? codec : part_text(producer, "compression.codec");
    return codec && !matches("^none$", codec);
}

/* Brokers count bytes as they arrive, so no codec shrinks them further, and keys are among them. */
void allow_for_measured_size(struct survey *survey, struct part *producer, const char *file)
{
    struct fact ratio = stated(RANK_HINTED, file, "compression_ratio", "1");
    struct fact key_size = stated(RANK_HINTED, file, "key_size", "0");
    ratio.note = key_size.note = "record_size allows for it";
    if (compresses(producer))
        part_add(survey, producer, ratio);
    if (part_fact(producer, "keys"))
        part_add(survey, producer, key_size);
}

struct measured_rate measure_rate(struct survey *survey, const GArray *columns)
{
    g_autoptr(GArray) records = series_of(columns, records_metric());
    g_autoptr(GArray) bytes = series_of(columns, bytes_metric());
    double records_per_s = mean_of(records, 0, records->len);
    double bytes_per_s = mean_of(bytes, 0, bytes->len);
    if (records_per_s == 0 && bytes_per_s == 0)
        return (struct measured_rate){0};
    bool has_records = records_per_s > 0;
    const GArray *series = has_records ? records : bytes;
    return (struct measured_rate){
        .points = thinned(survey->arena, series),
        .is_thinned = series->len > MOST_POINTS,
        .unit = has_records ? "" : "B/s",
        .file = file_with(columns, has_records ? records_metric() : bytes_metric()),
        .sizes_file = has_records && bytes_per_s > 0 ? file_with(columns, bytes_metric()) : NULL,
        .record_bytes = has_records ? round(bytes_per_s / records_per_s) : 0,
    };
}

void add_measured_rate(struct survey *survey, struct part *producer,
                       const struct measured_rate *measured, double share)
{
    if (!measured->points ||
        !tally(survey->reading, TALLY_MADE_POINTS, measured->file, measured->points->len))
        return;
    struct fact rate = stated(RANK_DESCRIBED, measured->file, "rate", "");
    if (measured->is_thinned)
        rate.note = "means of several rows, which hide shorter peaks";
    part_add(survey, producer, holding(rate, rate_shape(survey, measured, share)));
    if (!measured->sizes_file)
        return;
    struct fact size = stated(RANK_DESCRIBED, measured->sizes_file, "record_size",
                              quantity_show(survey->arena, measured->record_bytes, DIMENSION_NONE));
    size.note = "bytes for each record, as brokers got them";
    part_add(survey, producer, size);
}
