/* The reader's stages: text/ parses files into values, draft/ gathers the values into entries by
 * the rows of settings/, and assemble/ makes the spec. */
#include "scenarios/reader/scenario.h"

#include <inttypes.h>
#include <math.h>

#include "scenarios/reader/assemble/assembly.h"
#include "scenarios/reader/describe.h"
#include "scenarios/reader/measured/replay.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/names.h"

struct scenario_storage {
    struct arena arena;
    struct reading reading;
};

static struct scenario *scenario_new(void)
{
    struct scenario *scenario = g_new0(struct scenario, 1);
    scenario->settings = g_array_new(FALSE, FALSE, sizeof(struct setting_in_effect));
    scenario->requirements = g_array_new(FALSE, FALSE, sizeof(struct requirement));
    scenario->measures = g_array_new(FALSE, FALSE, sizeof(struct measure));
    scenario->warnings = g_ptr_array_new_with_free_func(g_free);
    scenario->assumptions = g_ptr_array_new_with_free_func(g_free);
    scenario->assumed_names = g_ptr_array_new();
    scenario->storage = g_new0(struct scenario_storage, 1);
    scenario->storage->reading = (struct reading){
        .arena = &scenario->storage->arena,
        .mistakes = g_ptr_array_new_with_free_func(g_free),
        .warnings = scenario->warnings,
        .assumptions = scenario->assumptions,
        .assumed_names = scenario->assumed_names,
    };
    return scenario;
}

void scenario_free(struct scenario *scenario)
{
    if (!scenario)
        return;
    g_array_unref(scenario->settings);
    g_array_unref(scenario->requirements);
    g_array_unref(scenario->measures);
    g_ptr_array_unref(scenario->warnings);
    g_ptr_array_unref(scenario->assumptions);
    g_ptr_array_unref(scenario->assumed_names);
    g_ptr_array_unref(scenario->storage->reading.mistakes);
    arena_clear(&scenario->storage->arena);
    g_free(scenario->storage);
    g_free(scenario);
}

static void complete_draft(struct draft *draft, const struct scenario_overrides *overrides)
{
    draft_ensure_brokers(draft);
    if (overrides->replay)
        draft_replay(draft, overrides->replay);
    for (char **assignment = overrides->sets; assignment && *assignment; assignment++) {
        draft_relays(draft, false);
        draft_override(draft, *assignment);
    }
    if (overrides->seed) {
        const char *digits = arena_printf(draft->reading->arena, "%" PRIu64, *overrides->seed);
        draft_assign(draft, "seed", &(struct value){.source = "--seed", .text = digits});
    }
    for (enum section_id id = 0; id < SECTION_COUNT; id++)
        for (int32_t i = 0; i < draft_count(draft, id); i++)
            entry_give_properties(draft->reading, draft_entry(draft, id, i));
    draft_relays(draft, true);
    draft_presets(draft);
}

static void read_into(struct scenario *scenario, const char *text, const char *label,
                      const struct scenario_overrides *overrides)
{
    static const struct scenario_overrides no_overrides;
    struct reading *reading = &scenario->storage->reading;
    const char *file = reading->last_file = arena_text(reading->arena, label);
    overrides = overrides ? overrides : &no_overrides;

    struct draft draft;
    draft_init(&draft, reading, file);
    if (draft_load(&draft, text, file)) {
        complete_draft(&draft, overrides);
        assemble_spec(&draft, &scenario->spec);
        if (!reading_is_over(reading))
            assemble_requirements(&draft, overrides->requirements, scenario);
    }
    if (reading->mistakes->len == 0) {
        list_settings(&draft, scenario->settings);
        scenario->resolved_text = write_resolved_text(&draft, scenario);
        scenario->set_text = write_set_text(&draft);
    }
    draft_clear(&draft);
}

static struct scenario *finish(struct scenario *scenario, GError **error)
{
    if (scenario->storage->reading.mistakes->len == 0)
        return scenario;
    report_mistakes(&scenario->storage->reading, error);
    scenario_free(scenario);
    return NULL;
}

struct scenario *scenario_read_file(const char *path, const struct scenario_overrides *overrides,
                                    GError **error)
{
    struct scenario *scenario = scenario_new();
    g_autofree char *text = read_given_file(&scenario->storage->reading, path);
    if (text)
        read_into(scenario, text, path, overrides);
    return finish(scenario, error);
}

struct scenario *scenario_read_text(const char *text, const char *label,
                                    const struct scenario_overrides *overrides, GError **error)
{
    struct scenario *scenario = scenario_new();
    g_autofree char *plain = plain_text(text);
    scenario->storage->reading.steps =
        overrides && overrides->steps_before > 0 ? overrides->steps_before : -INFINITY;
    read_into(scenario, plain, label, overrides);
    return finish(scenario, error);
}

double scenario_steps(const struct scenario *scenario)
{
    return scenario->storage->reading.steps;
}

bool scenario_add_measure(struct scenario *scenario, const char *text, const char *source,
                          struct measure *measure, GError **error)
{
    struct reading *reading = &scenario->storage->reading;
    if (read_measure(reading, scenario, clean_text(reading->arena, text), source, measure))
        return true;
    report_mistakes(reading, error);
    return false;
}

const struct setting_in_effect *scenario_setting(const struct scenario *scenario, const char *scope,
                                                 const char *entity, const char *name)
{
    for (guint i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *each = setting_at(scenario, i);
        if ((!name || g_str_equal(each->name, name)) && g_str_equal(each->scope, scope) &&
            (!entity || names_match(each->entity, entity)))
            return each;
    }
    return NULL;
}

const char *setting_status_name(enum setting_status status)
{
    static const char *const names[] = {
        [SETTING_APPLIED] = "applied",       [SETTING_NOT_MODELLED] = "not modelled",
        [SETTING_IRRELEVANT] = "irrelevant", [SETTING_MISPLACED] = "misplaced",
        [SETTING_REMOVED] = "removed",       [SETTING_NOT_KAFKAS] = "not Kafka's",
    };
    return names[status];
}
