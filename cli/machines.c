#include <string.h>

#include "analysis/format.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "cli/steps.h"
#include "scenarios/reader/presets/machines.h"
#include "scenarios/reader/presets/volumes.h"
#include "scenarios/reader/text/names.h"

static struct preset describe_machine(struct arena *arena, const struct machine *machine)
{
    struct preset preset = {.arena = arena, .name = machine->name};
    machine_add_host(&preset, machine);
    machine_add_broker(&preset, machine);
    if (machine->drive)
        machine_add_drives(&preset, machine);
    machine_add_storage_link(&preset, machine);
    machine_add_network(&preset, machine);
    return preset;
}

static struct preset describe_volume(struct arena *arena, const struct volume *volume)
{
    struct preset preset = {.arena = arena, .name = volume->name};
    volume->add(&preset, (struct volume_order){0});
    return preset;
}

/* `part` may be NULL. */
static bool is_listed(const char *name, const char *part)
{
    g_autofree char *lower_name = g_ascii_strdown(name, -1);
    g_autofree char *lower_part = g_ascii_strdown(part ? part : "", -1);
    return strstr(lower_name, lower_part) != NULL;
}

static const char *show_limit(struct arena *arena, struct baseline_and_burst limit)
{
    if (limit.baseline == 0)
        return "-";
    return limit.burst > 0 ? arena_printf(arena, "%s (%s)", format_number(limit.baseline).text,
                                          format_number(limit.burst).text)
                           : arena_text(arena, format_number(limit.baseline).text);
}

static void add_machine_row(struct table *table, struct arena *arena, const struct machine *machine)
{
    const char *drives = machine->drive ? arena_printf(arena, "%g x %g", machine->drive_count,
                                                       machine->drive->size_gb / 1000)
                                        : "-";
    const char *price =
        machine->price_per_hour > 0 ? arena_printf(arena, "%.3f", machine->price_per_hour) : "-";
    table_add_row(table, arena_printf(arena, "  %s", machine->name),
                  format_number(machine->cores).text, format_number(machine->memory_gib).text,
                  show_limit(arena, machine->nic_gbit_per_s),
                  show_limit(arena, machine->link_mb_per_s), drives, price, NULL);
}

static void print_machines(struct arena *arena, const GPtrArray *listed)
{
    struct table *table = table_new("lrrrrrr");
    table_add_heading(table, "", "", "", "Network", "Storage link", "Drives", "", NULL);
    table_add_heading(table, "machine", "vCPUs", "GiB", "Gbit/s", "MB/s", "TB", "$/hour", NULL);
    const struct provider *provider = NULL;
    for (guint i = 0; i < listed->len; i++) {
        const struct machine *machine = listed->pdata[i];
        if (machine->family->provider != provider) {
            provider = machine->family->provider;
            table_add_line(table, "%s (%s; prices %s)", provider->name,
                           provider->specifications->date, provider->prices->date);
        }
        add_machine_row(table, arena, machine);
    }
    table_add_line(table, "A rate in brackets is a burst, which lasts only while there is credit.");
    table_print_and_free(table);
    putchar('\n');
}

static void print_volumes(struct arena *arena, const GPtrArray *listed)
{
    struct table *table = table_new("ll");
    table_add_heading(table, "disks.type", "", NULL);
    for (guint i = 0; i < listed->len; i++) {
        const struct volume *volume = listed->pdata[i];
        table_add_row(table, arena_printf(arena, "  %s", volume->name), volume->summary, NULL);
    }
    table_print_and_free(table);
    putchar('\n');
}

/* Counts from 0, in the order of first use. */
static guint place_of(GPtrArray *items, const void *item)
{
    guint index = items->len;
    if (!g_ptr_array_find(items, item, &index))
        g_ptr_array_add(items, (void *)item);
    return index;
}

static void print_notes(const GPtrArray *sources, const GPtrArray *assumptions)
{
    struct table *table = table_new("ll");
    for (guint i = 0; i < sources->len; i++) {
        const struct source *source = sources->pdata[i];
        g_autofree char *mark = g_strdup_printf("%u", i + 1);
        g_autofree char *text = g_strdup_printf("%s (%s)", source->title, source->date);
        table_add_row(table, mark, text, NULL);
        if (source->address)
            table_add_row(table, "", source->address + strlen("https://"), NULL);
    }
    for (guint i = 0; i < assumptions->len; i++)
        table_add_row(table, (char[]){(char)('a' + i), '\0'}, assumptions->pdata[i], NULL);
    table_print_and_free(table);
}

static void print_preset(const struct preset *preset, const char *summary)
{
    print_title("%s: %s", preset->name, summary);
    g_autoptr(GPtrArray) sources = g_ptr_array_new(), assumptions = g_ptr_array_new();
    struct table *table = table_new("lrrl");
    table_add_heading(table, "Setting", "Value", "Source", "", NULL);
    struct arena *arena = preset->arena;
    for (const struct preset_value *value = preset->values; value < preset->values + preset->count;
         value++)
        table_add_row(
            table, arena_printf(arena, "  %s", value->setting), value->text,
            value->source ? arena_printf(arena, "%u", place_of(sources, value->source) + 1) : "-",
            value->assumption ? arena_printf(arena, "assumed (%c)",
                                             'a' + (int)place_of(assumptions, value->assumption))
                              : "",
            NULL);
    putchar('\n');
    table_print_and_free(table);
    putchar('\n');
    print_notes(sources, assumptions);
}

static json_t *source_json(const struct source *source)
{
    return source
               ? JSON_OBJECT({"title", text_json(source->title)}, {"date", text_json(source->date)},
                             {"address", text_json(source->address)})
               : json_null();
}

static json_t *values_json(struct preset preset)
{
    json_t *values = json_object();
    for (const struct preset_value *value = preset.values; value < preset.values + preset.count;
         value++)
        json_object_set_new(values, value->setting,
                            JSON_OBJECT({"value", text_json(value->text)},
                                        {"source", source_json(value->source)},
                                        {"assumed", text_json(value->assumption)}));
    return values;
}

struct choice {
    GPtrArray *machines, *volumes;
};

static void print_as_json(struct arena *arena, struct choice choice)
{
    json_t *machine_list = json_array(), *volume_list = json_array();
    for (guint i = 0; i < choice.machines->len; i++) {
        const struct machine *machine = choice.machines->pdata[i];
        json_array_append_new(
            machine_list, JSON_OBJECT({"name", text_json(machine->name)},
                                      {"provider", text_json(machine->family->provider->name)},
                                      {"settings", values_json(describe_machine(arena, machine))}));
    }
    for (guint i = 0; i < choice.volumes->len; i++) {
        const struct volume *volume = choice.volumes->pdata[i];
        json_array_append_new(
            volume_list,
            JSON_OBJECT({"name", text_json(volume->name)}, {"summary", text_json(volume->summary)},
                        {"settings", values_json(describe_volume(arena, volume))}));
    }
    print_json(JSON_OBJECT({"machines", machine_list}, {"volumes", volume_list}));
}

static void print_screen(struct arena *arena, struct choice choice)
{
    if (choice.machines->len + choice.volumes->len > 1) {
        if (choice.machines->len > 0)
            print_machines(arena, choice.machines);
        if (choice.volumes->len > 0)
            print_volumes(arena, choice.volumes);
        puts("`brokersim machines NAME` shows one in full, with its sources.");
    } else if (choice.machines->len > 0) {
        const struct machine *machine = choice.machines->pdata[0];
        struct preset preset = describe_machine(arena, machine);
        print_preset(&preset, machine->family->provider->name);
    } else {
        const struct volume *volume = choice.volumes->pdata[0];
        struct preset preset = describe_volume(arena, volume);
        print_preset(&preset, volume->summary);
    }
}

/* The preset of that name, or else all that have it in theirs. */
static void choose(struct choice choice, const char *typed)
{
    const struct machine *named = typed ? machine_find(typed) : NULL;
    for (size_t i = 0; i < machine_count; i++)
        if (named ? &machines[i] == named : is_listed(machines[i].name, typed))
            g_ptr_array_add(choice.machines, (void *)&machines[i]);
    for (size_t i = 0; i < volume_count; i++)
        if (is_listed(volumes[i].name, typed))
            g_ptr_array_add(choice.volumes, (void *)&volumes[i]);
}

static enum exit_status refuse(const char *typed)
{
    struct nearest nearest = {.typed = typed};
    nearest_offer(&nearest, nearest_machine(typed));
    for (size_t i = 0; i < volume_count; i++)
        nearest_offer(&nearest, volumes[i].name);
    complain("there is no preset \"%s\"; did you mean %s?", typed, nearest.name);
    return EXIT_BAD_INPUT;
}

static enum exit_status execute(const struct options *options)
{
    const char *typed = options->arguments ? options->arguments[0] : NULL;
    g_autoptr(GPtrArray) chosen_machines = g_ptr_array_new(), chosen_volumes = g_ptr_array_new();
    struct choice choice = {chosen_machines, chosen_volumes};
    choose(choice, typed);
    if (typed && chosen_machines->len + chosen_volumes->len == 0)
        return refuse(typed);

    struct arena arena = {0};
    if (options->json)
        print_as_json(&arena, choice);
    else if (!options->quiet)
        print_screen(&arena, choice);
    arena_clear(&arena);
    return EXIT_DONE;
}

const struct command machines_command = {
    .name = "machines",
    .arguments = "[NAME]",
    .summary = "List the presets for machine and disks.type, or show one",
    .examples = "Examples:\n"
                "  brokersim machines\n"
                "  brokersim machines m7g           # those with this in their name\n"
                "  brokersim machines i3en.2xlarge  # every value, with its source",
    .max_arguments = 1,
    .option_sets = OPTIONS_DATABASE,
    .execute = execute,
};
