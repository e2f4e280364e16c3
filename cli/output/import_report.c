#include "cli/output/import_report.h"

#include "analysis/format.h"
#include "cli/output/json.h"
#include "cli/output/terminal.h"

enum { MOST_LISTED = 8, MOST_VALUE_LETTERS = 24 };

static const struct setting_in_effect *listed_at(const GArray *settings, guint index)
{
    return &g_array_index(settings, struct setting_in_effect, index);
}

static double count_of(const struct imported *imported, enum setting_status status)
{
    double count = 0;
    for (guint i = 0; i < imported->settings->len; i++)
        count += listed_at(imported->settings, i)->status == status;
    return count;
}

static void print_counts(const struct imported *imported)
{
    g_autoptr(GString) counts =
        g_string_new(format_count(count_of(imported, SETTING_APPLIED), "setting").text);
    g_string_append(counts, " applied");
    for (enum setting_status status = SETTING_NOT_MODELLED; status <= SETTING_NOT_KAFKAS; status++)
        if (count_of(imported, status) > 0 || status <= SETTING_IRRELEVANT)
            g_string_append_printf(counts, ", %s %s",
                                   format_number(count_of(imported, status)).text,
                                   setting_status_name(status));
    print_paragraph(NULL, "%s.", counts->str);
}

/* Takes the texts. */
static void print_some(const char *label, GPtrArray *texts, bool lists_all)
{
    guint shown = lists_all ? texts->len : MIN(texts->len, MOST_LISTED);
    if (shown > 0)
        putchar('\n');
    for (guint i = 0; i < shown; i++)
        print_paragraph(i == 0 ? label : "", "%s", (const char *)texts->pdata[i]);
    if (shown < texts->len)
        print_paragraph("", "And %u more, which --all lists.", texts->len - shown);
    g_ptr_array_unref(texts);
}

/* Those of a dump have no remark, and are only counted unless all are asked for. */
static GPtrArray *remarks_on(const struct imported *imported, enum setting_status status,
                             bool lists_all)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < imported->settings->len; i++) {
        const struct setting_in_effect *setting = listed_at(imported->settings, i);
        if (setting->status != status)
            continue;
        if (status == SETTING_APPLIED)
            g_ptr_array_add(texts, g_strdup_printf("%s: %s = %.60s", setting->source, setting->name,
                                                   setting->value));
        else if (setting->remark || lists_all)
            g_ptr_array_add(texts,
                            g_strconcat(setting->source, ": ", setting->name,
                                        setting->remark ? ": " : NULL, setting->remark, NULL));
    }
    return texts;
}

/* A line for each kind of entry, with each name once. */
static GPtrArray *assumptions_of(const struct imported *imported)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < imported->assumed->len; i++) {
        const struct setting_in_effect *setting = listed_at(imported->assumed, i);
        if (g_hash_table_add(names, (char *)setting->name))
            g_string_append_printf(line, "%s %s %.*s%s", line->len ? "," : "", setting->name,
                                   MOST_VALUE_LETTERS, setting->value,
                                   strlen(setting->value) > MOST_VALUE_LETTERS ? "..." : "");
        if (i + 1 < imported->assumed->len &&
            g_str_equal(listed_at(imported->assumed, i + 1)->scope, setting->scope))
            continue;
        g_ptr_array_add(texts, g_strconcat(setting->scope, ":", line->str, NULL));
        g_string_truncate(line, 0);
        g_hash_table_remove_all(names);
    }
    return texts;
}

static GPtrArray *files_of(const struct import_request *request, const struct imported *imported)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < imported->kinds->len; i++)
        g_ptr_array_add(texts,
                        g_strconcat(request->paths[i], ": ", imported->kinds->pdata[i], NULL));
    return texts;
}

void print_import_screen(const struct import_request *request, const struct imported *imported,
                         bool lists_all)
{
    static const struct {
        const char *label;
        enum setting_status status;
        bool is_routine;
    } lists[] = {
        {"Applied", SETTING_APPLIED, true},          {"Irrelevant", SETTING_IRRELEVANT, true},
        {"Unmodelled", SETTING_NOT_MODELLED, false}, {"Removed", SETTING_REMOVED, false},
        {"Misplaced", SETTING_MISPLACED, false},     {"Not Kafka's", SETTING_NOT_KAFKAS, false}};
    const struct spec *spec = &imported->scenario->spec;
    double brokers = 0;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        brokers += (double)spec->broker_entries[i].count;
    print_title("Wrote %s: %s, %s, %s and %s", request->output,
                format_count(brokers, "broker").text, format_count(spec->topic_count, "topic").text,
                format_count(spec->producer_count, "producer").text,
                format_count(spec->group_count, "group").text);
    print_counts(imported);
    print_some("Read", files_of(request, imported), lists_all);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lists_all || !lists[i].is_routine)
            print_some(lists[i].label, remarks_on(imported, lists[i].status, lists_all), lists_all);
    print_some("Warning", g_ptr_array_ref(imported->warnings), lists_all);
    print_some("Note", g_ptr_array_ref(imported->notes), lists_all);
    print_some("Assumed", assumptions_of(imported), true);
    g_autofree char *quoted = g_shell_quote(request->output);
    putchar('\n');
    print_paragraph("Next",
                    "Edit what is assumed, or give it with --set, as in --set rate=5000. Then:");
    print_paragraph("", "brokersim run %s", quoted);
}

void print_import_json(const struct import_request *request, const struct imported *imported)
{
    json_t *files = json_array();
    for (guint i = 0; i < imported->kinds->len; i++)
        json_array_append_new(files, JSON_OBJECT({"path", text_json(request->paths[i])},
                                                 {"kind", text_json(imported->kinds->pdata[i])}));
    print_json(JSON_OBJECT({"written", text_json(request->output)}, {"files", files},
                           {"settings", list_json(imported->settings, setting_json)},
                           {"assumed", list_json(imported->assumed, setting_json)},
                           {"notes", texts_json(imported->notes)},
                           {"warnings", texts_json(imported->warnings)}));
}
