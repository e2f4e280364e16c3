#include "analysis/advice/forecasts.h"

#include <math.h>

#include "analysis/findings/retention.h"

static void clear_forecast(void *item)
{
    struct forecast *forecast = item;
    g_free(forecast->entity);
    g_free(forecast->message);
}

static void forecast_downtime(const struct evidence *evidence, GArray *forecasts)
{
    struct retention_limit first = {.age_s = INFINITY};
    const char *name = NULL;
    for (size_t i = 0; i < entity_count(evidence, SCOPE_GROUP); i++) {
        struct subject group = subject_at(evidence, SCOPE_GROUP, i);
        struct retention_limit limit = first_retention_limit(&group);
        if (limit.age_s < first.age_s) {
            first = limit;
            name = group.name;
        }
    }
    if (!name)
        return;
    struct forecast forecast = {"downtime_s", g_strdup(name),
                                g_strdup_printf("%s can lose records after %s down (%s of %s).",
                                                name, format_rough_duration(first.age_s).text,
                                                first.setting, first.topic),
                                first.age_s};
    g_array_append_val(forecasts, forecast);
}

static void forecast_disk(const struct evidence *evidence, GArray *forecasts)
{
    struct disk_room room = tightest_disk(evidence);
    double share = room.steady_bytes / room.capacity_bytes;
    if (!room.disk.evidence || share > 1 || findings_find(evidence->findings, FINDING_DISK_FULL))
        return;
    struct forecast forecast = {"disk_peak_share", g_strdup(room.disk.name),
                                g_strdup_printf("At this rate, disks peak at %s of %s.",
                                                format_percent(share).text,
                                                format_bytes(room.capacity_bytes).text),
                                share};
    g_array_append_val(forecasts, forecast);
}

GArray *forecasts_make(const struct evidence *evidence)
{
    GArray *forecasts = g_array_new(FALSE, FALSE, sizeof(struct forecast));
    g_array_set_clear_func(forecasts, clear_forecast);
    forecast_downtime(evidence, forecasts);
    forecast_disk(evidence, forecasts);
    return forecasts;
}
