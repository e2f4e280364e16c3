/* --set comes last, and then what is still unknown of the hardware is marked as assumed. */
#include "scenarios/reader/import/settle/settle.h"

#include "scenarios/reader/import/scenario_text.h"
#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/settings/types.h"

static void take_givens(struct survey *survey, struct part *part, const struct entry *entry)
{
    for (guint i = 0; i < entry->givens->len; i++) {
        const struct given *given = entry->givens->pdata[i];
        struct fact fact = {.value = given->value, .rank = RANK_SET};
        fact.value.name = given->name;
        bool is_path =
            given->row && (given->row->type == &file_type || given->row->type == &sample_type);
        const char *path =
            is_path && *fact.value.text ? path_from_output(survey, fact.value.text) : NULL;
        fact.value.text = path ? path : fact.value.text;
        if (given->is_hidden)
            survey_excuse(survey, part->section, &fact.value, excuses[ABOUT_SECURITY]);
        else
            part_add(survey, part, fact);
    }
}

static bool is_set(const struct part *part, const char *name)
{
    const struct fact *fact = part_fact(part, name);
    return fact && fact->rank == RANK_SET;
}

/* Keeps the first ids, and goes on from the last. */
static void fit_ids(struct survey *survey, struct part *entry)
{
    struct fact *ids = part_fact(entry, "ids");
    size_t count = (size_t)part_number(entry, "count", 0);
    if (!ids || ids->rank == RANK_SET || count == 0 || count > MAX_BROKERS ||
        !tally(survey->reading, TALLY_ADDED_VALUES, entry->source, count))
        return;
    double *numbers = ARENA_NEW(survey->arena, double, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = i < ids->value.count || i == 0
                         ? (double)whole_number(ids->value.items[i].text, 0)
                         : numbers[i - 1] + 1;
    *ids = holding(*ids, number_list(survey->arena, numbers, count));
}

/* What the files imply gives way to what contradicts it. */
static void make_way(struct survey *survey, struct part *part)
{
    static const char *const rivals[][2] = {{"partitions", "assignment"},
                                            {"replication_factor", "assignment"},
                                            {"ids", "count"},
                                            {"topics", "shares"},
                                            {"enable.auto.commit", "commit"},
                                            {"machine", "cores"},
                                            {"machine", "memory"},
                                            {"sample", "record_size"},
                                            {"sample", "compression_ratio"},
                                            {"assignment", "partitions"},
                                            {"assignment", "replication_factor"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++)
        if (is_set(part, rivals[i][0]) && !is_set(part, rivals[i][1]))
            part_forget(part, rivals[i][1]);
    if (!is_set(part, "compression_ratio") && !compresses(part))
        part_forget(part, "compression_ratio");
    if (part->section == SECTION_BROKERS)
        fit_ids(survey, part);
}

static void assume_default(struct survey *survey, struct part *part, const char *name)
{
    part_assume(survey, part, name,
                section_find(&sections[part->section], name, ANY_ROW)->fallback);
}

static void assume_hardware(struct survey *survey)
{
    for (guint i = 0; i < survey->parts[SECTION_BROKERS]->len; i++) {
        struct part *entry = survey->parts[SECTION_BROKERS]->pdata[i];
        if (part_fact(entry, "machine"))
            continue;
        assume_default(survey, entry, "cores");
        assume_default(survey, entry, "memory");
        assume_default(survey, entry, "nic");
        if (!part_fact(entry, "disks.type"))
            assume_default(survey, entry, "disks.throughput");
    }
    assume_default(survey, survey->common[SECTION_NETWORK], "rtt");
}

void apply_sets(struct survey *survey)
{
    struct draft draft;
    draft_init(&draft, survey->reading, "--set");
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        if (sections[id].form == FORM_SINGLE)
            g_ptr_array_add(survey->parts[id], survey->common[id]);
        for (guint i = 0; sections[id].form == FORM_NAMED && i < survey->parts[id]->len; i++)
            draft_add(&draft, id, ((const struct part *)survey->parts[id]->pdata[i])->name,
                      "--set");
    }
    for (char **assignment = survey->request->sets; assignment && *assignment; assignment++)
        draft_override(&draft, *assignment);
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        for (int32_t i = 0; i < draft_count(&draft, id); i++) {
            struct part *part = sections[id].form == FORM_NUMBERED
                                    ? part_for(survey, id, NULL, "--set")
                                    : survey->parts[id]->pdata[i];
            take_givens(survey, part, draft_entry(&draft, id, i));
            make_way(survey, part);
        }
    }
    draft_clear(&draft);
    if (survey->request->seed)
        part_add(survey, scenario_part(survey),
                 stated(RANK_SET, "--seed", "seed",
                        whole_text(survey->arena, (int64_t)*survey->request->seed)));
    assume_hardware(survey);
    part_assume(survey, scenario_part(survey), "kafka_version",
                show_version(survey->arena, NEWEST_KAFKA));
}
