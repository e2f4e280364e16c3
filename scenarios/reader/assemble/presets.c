/* Gives entries the values of their `machine` and `disks.type`, wherever they have none. */
#include "scenarios/reader/assemble/assembly.h"

#include "scenarios/reader/presets/machines.h"
#include "scenarios/reader/presets/volumes.h"

/* NULL if it is not given, is not one text, or takes back what an earlier file gave. */
static const struct value *preset_named_by(const struct entry *entry, const char *setting)
{
    const struct given *given = entry_given(entry, setting);
    if (!given || value_is_unset(&given->value) || given->value.kind != VALUE_TEXT ||
        names_match(given->value.text, "none"))
        return NULL;
    return &given->value;
}

static const struct machine *machine_of(struct reading *reading, const struct entry *entry)
{
    const struct value *name = preset_named_by(entry, "machine");
    const struct machine *machine = name ? machine_find(name->text) : NULL;
    if (machine)
        entry_given(entry, "machine")->value.text = machine->name;
    else if (name)
        refuse_value(reading, entry_given(entry, "machine")->row, name,
                     "no such preset; did you mean %s? See `brokersim machines`, or give cores, "
                     "memory and nic instead",
                     nearest_machine(name->text));
    return machine;
}

static bool is_stated(const struct entry *entry, const char *setting)
{
    const struct given *given = setting ? entry_given(entry, setting) : NULL;
    return given && !given->is_implied;
}

static void apply(struct reading *reading, struct entry *entry, const struct preset *preset)
{
    tally(reading, TALLY_PRESET_VALUES, entry->source, (size_t)preset->count);
    for (const struct preset_value *value = preset->values; value < preset->values + preset->count;
         value++) {
        if (is_stated(entry, value->yields_to))
            continue;
        const char *source = arena_printf(reading->arena, PRESET_SOURCE "%s%s", preset->name,
                                          value->assumption ? ASSUMED_MARK : "");
        entry_imply(reading, entry, value->setting,
                    &(struct value){.source = source, .text = value->text});
    }
}

/* Ahead of binding, which will find the same mistakes. 0 if it is not given. */
static double stated_quantity(struct reading *reading, const struct entry *entry, const char *name)
{
    const struct given *given = entry_given(entry, name);
    double quantity = 0;
    if (given)
        parse_quantity(reading, given->row, &given->value, &quantity);
    return quantity;
}

static void check_order(struct reading *reading, const struct entry *entry,
                        const struct volume *volume, struct volume_order order)
{
    const struct {
        const char *setting, *unit;
        double stated, most;
    } limits[] = {
        {"disks.capacity", "TiB", order.capacity_bytes / (1024.0 * GIB), LARGEST_VOLUME_TIB},
        {"disks.throughput", "MiB/s", order.bytes_per_s / MIB, volume->most_mib_per_s},
        {"disks.iops", "", order.iops, volume->most_iops},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (limits[i].most > 0 && limits[i].stated > limits[i].most)
            note_warning(reading, entry_source(entry, limits[i].setting),
                         "%s is above the %.0f%s that %s had in %s; check that you can order it",
                         limits[i].setting, limits[i].most, limits[i].unit, volume->name,
                         ec2_guide.date);
}

static void apply_volume(struct reading *reading, struct entry *entry, const struct value *type,
                         const struct machine *machine)
{
    struct given *given = entry_given(entry, "disks.type");
    const struct volume *volume = volume_find(type->text);
    if (!volume) {
        refuse_value(reading, given->row, type,
                     "no such preset; did you mean %s? See `brokersim machines`, or give "
                     "disks.throughput instead",
                     nearest_disk_type(type->text));
        return;
    }
    given->value.text = volume->name;
    if (machine && !machine->family->provider->is_aws)
        note_warning(reading, type->source,
                     "%s is a volume of AWS, and %s is not its machine; give disks.throughput and "
                     "disks.iops instead",
                     volume->name, machine->name);
    struct volume_order order = {stated_quantity(reading, entry, "disks.capacity"),
                                 stated_quantity(reading, entry, "disks.throughput"),
                                 stated_quantity(reading, entry, "disks.iops")};
    check_order(reading, entry, volume, order);
    struct preset preset = {.arena = reading->arena, .name = volume->name};
    volume->add(&preset, order);
    apply(reading, entry, &preset);
}

static void add_local_drives(struct reading *reading, const struct entry *entry,
                             const struct machine *machine, struct preset *preset)
{
    if (!machine || !machine->drive) {
        note_mistake(reading, entry_source(entry, "disks.type"),
                     "disks.type is " LOCAL_DRIVES ", which needs a machine with drives of its "
                     "own; name one, such as i3en.2xlarge, or a volume, such as gp3");
        return;
    }
    if (stated_quantity(reading, entry, "disks.count") > machine->drive_count)
        note_warning(reading, entry_source(entry, "disks.count"),
                     "disks.count is above the %.0f of %s; remove it, or give a disks.type",
                     machine->drive_count, machine->name);
    machine_add_drives(preset, machine);
}

static void apply_to_brokers(struct reading *reading, struct entry *entry,
                             const struct machine *machine)
{
    struct preset preset = {.arena = reading->arena, .name = machine ? machine->name : NULL};
    if (machine)
        machine_add_broker(&preset, machine);
    apply(reading, entry, &preset);

    const struct value *type = preset_named_by(entry, "disks.type");
    bool is_local = type && names_match(type->text, LOCAL_DRIVES);
    preset.count = 0;
    if (is_local)
        add_local_drives(reading, entry, machine, &preset);
    else if (machine)
        machine_add_storage_link(&preset, machine);
    apply(reading, entry, &preset);
    if (type && !is_local)
        apply_volume(reading, entry, type, machine);
}

/* The first brokers that have a machine say whose network it is. */
static void apply_to_network(struct draft *draft, const struct machine *machine)
{
    struct preset preset = {.arena = draft->reading->arena, .name = machine->name};
    machine_add_network(&preset, machine);
    for (struct preset_value *value = preset.values; value < preset.values + preset.count; value++)
        value->setting = name_after(value->setting, sections[SECTION_NETWORK].key);
    apply(draft->reading, draft_entry(draft, SECTION_NETWORK, 0), &preset);
}

void draft_presets(struct draft *draft)
{
    static const enum section_id hosts[] = {SECTION_BROKERS, SECTION_PRODUCERS, SECTION_CONSUMERS};
    const struct machine *first_brokers = NULL;
    for (size_t section = 0; section < G_N_ELEMENTS(hosts); section++) {
        for (int32_t i = 0;
             i < draft_count(draft, hosts[section]) && !reading_is_over(draft->reading); i++) {
            struct entry *entry = draft_entry(draft, hosts[section], i);
            const struct machine *machine = machine_of(draft->reading, entry);
            if (machine) {
                struct preset preset = {.arena = draft->reading->arena, .name = machine->name};
                machine_add_host(&preset, machine);
                apply(draft->reading, entry, &preset);
            }
            if (hosts[section] != SECTION_BROKERS)
                continue;
            apply_to_brokers(draft->reading, entry, machine);
            first_brokers = first_brokers ? first_brokers : machine;
        }
    }
    if (first_brokers)
        apply_to_network(draft, first_brokers);
}
