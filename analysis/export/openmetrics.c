#include "analysis/export/openmetrics.h"

#include <string.h>

#include "analysis/export/number.h"
#include "analysis/export/prometheus_names.h"
#include "analysis/printable.h"
#include "analysis/store/series.h"

/* Prometheus goes on showing a series for five minutes after its last sample. */
enum { PAUSE_S = 10 * 60 };

/* One exposure of one run, on its way out. */
struct job {
    const struct backfill *backfill;
    const struct exposure *exposure;
    const struct stored_run *run;
    int64_t start_s;
    FILE *file;
};

static int64_t length_with_pause_s(const struct stored_run *run)
{
    return (int64_t)ceil(run->duration_s) + PAUSE_S;
}

int64_t backfill_length_s(const GArray *runs)
{
    int64_t length_s = -PAUSE_S;
    for (guint i = 0; i < runs->len; i++)
        length_s += length_with_pause_s(&g_array_index(runs, struct stored_run, i));
    return length_s;
}

const char *backfill_label_problem(const char *label)
{
    if (!g_regex_match_simple("^[a-zA-Z][a-zA-Z0-9_]*=", label, G_REGEX_RAW, 0))
        return "give NAME=VALUE, with a name of letters, digits and underscores";
    g_autofree char *key = g_strdup_printf(",%.*s=", (int)strcspn(label, "="), label);
    bool is_taken = strstr(",instance=,run_id=,scenario=", key) != NULL;
    g_autoptr(GArray) exposures = exposures_list();
    for (guint i = 0; i < exposures->len; i++)
        is_taken |= strstr(g_array_index(exposures, struct exposure, i).labels, key) != NULL;
    return is_taken ? "series have that label already; choose another name" : NULL;
}

static GString *escaped(const char *text)
{
    g_autofree char *safe = printable_keeping(text, "\n");
    GString *value = g_string_new(safe);
    g_string_replace(value, "\\", "\\\\", 0);
    g_string_replace(value, "\"", "\\\"", 0);
    g_string_replace(value, "\n", "\\n", 0);
    return value;
}

/* With the exposure's placeholders still in it. Of two labels with one name, the later wins. */
static GString *label_template(const struct job *job)
{
    GString *labels = g_string_new("instance=\"{instance}\"");
    g_string_append(labels, job->exposure->labels);
    char **given = job->backfill->labels;
    for (guint i = given ? g_strv_length(given) : 0; i-- > 0;) {
        g_auto(GStrv) pair = g_strsplit(given[i], "=", 2);
        g_autofree char *key = g_strdup_printf(",%s=\"", pair[0]);
        g_autoptr(GString) value = escaped(pair[1]);
        if (!strstr(labels->str, key))
            g_string_append_printf(labels, "%s%s\"", key, value->str);
    }
    if (!strstr(labels->str, ",job=\""))
        g_string_append(labels, ",job=\"brokersim\"");
    return labels;
}

/* An entity is NAME, NAME-NUMBER or GROUP/NAME-NUMBER, as its scope has it. */
static char *fill_in(const GString *template, enum scope scope, const char *entity)
{
    g_autoptr(GString) whole = escaped(entity);
    const char *slash = strchr(whole->str, '/'), *dash = strrchr(whole->str, '-');
    const char *name = slash ? slash + 1 : whole->str, *number = dash ? dash + 1 : "";
    bool is_partition = scope == SCOPE_PARTITION || scope == SCOPE_GROUP_PARTITION;
    bool is_process = scope == SCOPE_BROKER || scope == SCOPE_PRODUCER || scope == SCOPE_CONSUMER;
    g_autofree char *owner = g_strndup(whole->str, strcspn(whole->str, "/"));
    g_autofree char *topic =
        is_partition && dash > name ? g_strndup(name, (size_t)(dash - name)) : g_strdup(name);
    const char *const values[][2] = {{"{instance}", is_process ? owner : "cluster"},
                                     {"{id}", number},
                                     {"{client-id}", owner},
                                     {"{group}", owner},
                                     {"{topic}", topic},
                                     {"{partition}", number}};
    GString *labels = g_string_new(template->str);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        g_string_replace(labels, values[i][0], values[i][1], 0);
    return g_string_free(labels, FALSE);
}

static void append_sample(GString *text, const char *series_name, double value, double time_s)
{
    g_string_append(text, series_name);
    if (isfinite(value))
        append_number(text, value);
    else
        g_string_append(text, "NaN");
    g_string_append_c(text, ' ');
    append_number(text, round(time_s * 1000) / 1000);
    g_string_append_c(text, '\n');
}

static bool has_values(struct series series)
{
    for (size_t i = 0; i < series.count; i++)
        if (!isnan(series.values[i]))
            return true;
    return false;
}

/* A gap is NaN, since Prometheus would bridge one that was left out. */
static void write_series(const struct job *job, const char *labels, struct series series)
{
    g_autoptr(GString) scenario = escaped(job->run->name), text = g_string_new(NULL);
    g_autofree char *name =
        g_strdup_printf("%s{%s,run_id=\"%" G_GINT64_FORMAT "\",scenario=\"%s\"} ",
                        job->exposure->name, labels, job->run->run_id, scenario->str);
    if (job->exposure->is_cumulative)
        append_sample(text, name, 0, (double)job->start_s);
    for (size_t i = 0; i < series.count; i++)
        append_sample(text, name, series.values[i], (double)job->start_s + series.times_s[i]);
    fputs(text->str, job->file);
}

/* `means_ms` may be NULL. */
static void accumulate(const struct metric *metric, const GArray *times_s, double *values,
                       const double *means_ms)
{
    double total = 0, before_s = 0;
    for (guint i = 0; i < times_s->len; i++) {
        double time_s = g_array_index(times_s, double, i);
        double count = round(values[i] * (metric->formula == FORMULA_RATE ? time_s - before_s : 1));
        if (count > 0)
            total += means_ms ? count * means_ms[i] / 1000 : count;
        values[i] = total;
        before_s = time_s;
    }
}

static void write_set(const struct job *job, struct series_set *set, const struct series_set *means)
{
    g_autoptr(GString) template = label_template(job);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) sums = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < set->entities->len; i++) {
        g_ptr_array_add(labels, fill_in(template, job->exposure->scope, set->entities->pdata[i]));
        if (!has_values(series_at(set, i)))
            continue;
        double *values = set->values->pdata[i], *sum = g_hash_table_lookup(sums, labels->pdata[i]);
        if (job->exposure->is_cumulative)
            accumulate(job->exposure->metric, set->times_s, values,
                       means ? means->values->pdata[i] : NULL);
        if (!sum)
            g_hash_table_insert(sums, labels->pdata[i], values);
        for (guint time = 0; sum && time < set->times_s->len; time++)
            sum[time] += values[time];
    }
    for (guint i = 0; i < set->entities->len; i++)
        if (g_hash_table_lookup(sums, labels->pdata[i]) == set->values->pdata[i])
            write_series(job, labels->pdata[i], series_at(set, i));
}

static bool write_exposure(struct store *store, const struct job *job, GError **error)
{
    struct series_query query = {job->run->run_id, job->exposure->scope, job->exposure->metric,
                                 NULL};
    g_autoptr(series_set_handle) set = store_read_series(store, query, error);
    query.metric = job->exposure->mean_ms;
    g_autoptr(series_set_handle) means =
        set && query.metric ? store_read_series(store, query, error) : NULL;
    if (!set || (query.metric && !means))
        return false;
    write_set(job, set, means);
    return true;
}

/* OpenMetrics lets only a name that ends in _total be a counter. */
static void write_type(const struct exposure *exposure, FILE *file)
{
    const char *name = exposure->name;
    if (exposure->is_cumulative && g_str_has_suffix(name, "_total"))
        fprintf(file, "# TYPE %.*s counter\n", (int)(strlen(name) - strlen("_total")), name);
    else
        fprintf(file, "# TYPE %s %s\n", name, exposure->is_cumulative ? "unknown" : "gauge");
}

bool export_openmetrics(struct store *store, const struct backfill *backfill, FILE *file,
                        GError **error)
{
    g_autoptr(GArray) exposures = exposures_list();
    for (guint i = 0; i < exposures->len && !ferror(file); i++) {
        const struct exposure *exposure = &g_array_index(exposures, struct exposure, i);
        if (i == 0 || !g_str_equal(exposure->name, exposure[-1].name))
            write_type(exposure, file);
        struct job job = {backfill, exposure, .start_s = backfill->start_s, .file = file};
        for (guint run = 0; run < backfill->runs->len; run++) {
            job.run = &g_array_index(backfill->runs, struct stored_run, run);
            if (!write_exposure(store, &job, error))
                return false;
            job.start_s += length_with_pause_s(job.run);
        }
    }
    fputs("# EOF\n", file);
    return true;
}
