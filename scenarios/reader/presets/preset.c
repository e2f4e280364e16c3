#include "scenarios/reader/presets/preset.h"

#include <glib.h>

struct preset_value *preset_add_text(struct preset *preset, const char *setting, const char *text,
                                     const struct source *source)
{
    g_assert(preset->count < MOST_PRESET_VALUES);
    struct preset_value *value = &preset->values[preset->count++];
    *value = (struct preset_value){.setting = setting, .text = text, .source = source};
    return value;
}

struct preset_value *preset_add(struct preset *preset, const char *setting, double number,
                                const char *unit, const struct source *source)
{
    const char *digits = quantity_show(preset->arena, number, DIMENSION_NONE);
    return preset_add_text(preset, setting, arena_printf(preset->arena, "%s%s", digits, unit),
                           source);
}
