#include "models/observer/journey_log.h"

/* A merged entry spans at most this share of the time for which it has been readable. */
#define SPAN_PER_AGE 32
#define EXACT_FOR_NS NS_PER_S

enum { FEWEST_TO_MERGE = 64 };

static struct logged_journey *entry_at(const struct journey_log *log, guint index)
{
    return &g_array_index(log->entries, struct logged_journey, index);
}

static struct time_span appended_span(const struct logged_journey *entry)
{
    int64_t appended_ns = entry->journey.marks_ns[MARK_APPENDED];
    return (struct time_span){appended_ns + entry->shift.first_ns,
                              appended_ns + entry->shift.last_ns};
}

static bool may_merge(const struct logged_journey *older, const struct logged_journey *newer,
                      int64_t now_ns)
{
    int64_t age_ns = now_ns - newer->journey.marks_ns[MARK_STABLE] - newer->shift.last_ns;
    return age_ns >= EXACT_FOR_NS &&
           appended_span(newer).last_ns - appended_span(older).first_ns <= age_ns / SPAN_PER_AGE;
}

/* The journey that is kept is drawn by the number of records, so no stage is favoured. */
static void merge(struct logged_journey *older, const struct logged_journey *newer,
                  struct stream *sampling)
{
    double older_share = (double)(older->offsets.to - older->offsets.from) /
                         (double)(newer->offsets.to - older->offsets.from);
    struct time_span appended =
        time_span_blend(appended_span(older), older_share, appended_span(newer));
    if (stream_uniform(sampling) >= older_share)
        older->journey = newer->journey;
    int64_t own_ns = older->journey.marks_ns[MARK_APPENDED];
    older->shift = (struct time_span){appended.first_ns - own_ns, appended.last_ns - own_ns};
    older->offsets.to = newer->offsets.to;
}

static void merge_old_entries(struct journey_log *log, int64_t now_ns, struct stream *sampling)
{
    guint kept = 0;
    for (guint i = 0; i < log->stable; i++) {
        if (kept && may_merge(entry_at(log, kept - 1), entry_at(log, i), now_ns))
            merge(entry_at(log, kept - 1), entry_at(log, i), sampling);
        else
            *entry_at(log, kept++) = *entry_at(log, i);
    }
    guint gone = log->stable - kept;
    if (gone)
        g_array_remove_range(log->entries, kept, gone);
    log->stable -= gone;
    log->replicated -= gone;
    log->merge_at = 2 * log->entries->len + FEWEST_TO_MERGE;
}

static void cut_back(struct journey_log *log, int64_t offset)
{
    guint count = log->entries->len;
    while (count && entry_at(log, count - 1)->offsets.from >= offset)
        count--;
    g_array_set_size(log->entries, count);
    log->replicated = MIN(log->replicated, count);
    log->stable = MIN(log->stable, count);
    if (count)
        entry_at(log, count - 1)->offsets.to = least(entry_at(log, count - 1)->offsets.to, offset);
}

void journey_log_append(struct journey_log *log, struct sim *sim, struct stream *sampling,
                        struct offset_range offsets, const struct journey *journey)
{
    struct logged_journey entry = {.offsets = offsets, .journey = *journey};
    if (!log->entries)
        log->entries = arena_array(&sim->arena, sizeof entry);
    cut_back(log, offsets.from);
    if (log->entries->len >= log->merge_at)
        merge_old_entries(log, sim->now_ns, sampling);
    g_array_append_val(log->entries, entry);
}

void journey_log_mark(struct journey_log *log, enum mark mark, int64_t offset, int64_t now_ns)
{
    guint *marked = mark == MARK_STABLE ? &log->stable : &log->replicated;
    if (!log->entries)
        return;
    guint most = mark == MARK_STABLE ? log->replicated : log->entries->len;
    for (; *marked < most && entry_at(log, *marked)->offsets.to <= offset; ++*marked)
        entry_at(log, *marked)->journey.marks_ns[mark] = now_ns;
}

const struct logged_journey *journey_log_find(const struct journey_log *log, int64_t offset)
{
    guint count = log->entries ? log->entries->len : 0, passed = 0;
    for (guint ahead = count; passed < ahead;) {
        guint middle = (passed + ahead) / 2;
        if (entry_at(log, middle)->offsets.to <= offset)
            passed = middle + 1;
        else
            ahead = middle;
    }
    return passed < count ? entry_at(log, passed) : NULL;
}
