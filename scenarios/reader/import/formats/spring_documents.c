/* Spring Boot's files, in YAML or as properties: which keys are in effect for each application. */
#include "scenarios/reader/import/formats/spring.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"

enum { LONGEST_KEY = 300 };

const char *relaxed_after(const char *key, const char *prefix)
{
    for (;; key++, prefix++) {
        while (*key == '-' || *key == '_')
            key++;
        while (*prefix == '-')
            prefix++;
        if (!*prefix)
            return !*key || *key == '.' ? key + (*key == '.') : NULL;
        if (*key != *prefix && g_ascii_tolower(*key) != *prefix)
            return NULL;
    }
}

bool relaxed_equal(const char *key, const char *name)
{
    const char *rest = relaxed_after(key, name);
    return rest && !*rest;
}

/* "a[b.c]" and "a.[b.c]" are both "a.b.c". */
static const char *joined_name(struct arena *arena, const char *prefix, const char *name)
{
    if (!*prefix && !strpbrk(name, "[]") && strnlen(name, LONGEST_KEY) < LONGEST_KEY)
        return name;
    char joined[LONGEST_KEY + sizeof "."];
    char *end = stpcpy(stpcpy(joined, prefix), *prefix ? "." : "");
    for (size_t i = 0; name[i] && i < LONGEST_KEY && end < joined + LONGEST_KEY; i++) {
        if (name[i] == '[' && (end == joined || end[-1] != '.'))
            *end++ = '.';
        else if (name[i] != '[' && name[i] != ']')
            *end++ = name[i];
    }
    joined[MIN(end - joined, LONGEST_KEY)] = '\0';
    return arena_text(arena, joined);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_YAML_NESTING */
static void flatten(struct arena *arena, const struct value *group, const char *prefix,
                    GArray *flat)
{
    for (size_t i = 0; i < group->count; i++) {
        struct value member = group->items[i];
        member.name = joined_name(arena, prefix, member.name);
        if (member.kind == VALUE_GROUP) {
            flatten(arena, &member, member.name, flat);
            continue;
        }
        member.text = value_show(arena, &member);
        member.kind = VALUE_TEXT;
        g_array_append_val(flat, member);
    }
}

/* The last one. NULL if there is none. */
static const struct value *find_key(const struct value *document, const char *name)
{
    for (size_t i = document->count; i-- > 0;)
        if (relaxed_equal(document->items[i].name, name))
            return &document->items[i];
    return NULL;
}

static bool is_springs(const struct value *document)
{
    for (size_t i = 0; i < document->count; i++)
        if (relaxed_after(document->items[i].name, "spring"))
            return true;
    return false;
}

const char *gather_spring(struct survey *survey, const struct value *document)
{
    GArray *flat = arena_array(survey->arena, sizeof(struct value));
    if (document->kind == VALUE_GROUP)
        flatten(survey->arena, document, "", flat);
    if (flat->len == 0 || !tally(survey->reading, TALLY_FACTS, document->source, flat->len))
        return NULL;
    struct value gathered = value_around(VALUE_GROUP, NULL, (struct value *)flat->data, flat->len);
    g_array_append_val(survey->spring_documents, gathered);
    return is_springs(&gathered) ? "Spring Boot" : NULL;
}

/* NULL for a document that holds under any profile. */
static const struct value *profiles_of(const struct value *document)
{
    const struct value *profiles = find_key(document, "spring.config.activate.on-profile");
    return profiles ? profiles : find_key(document, "spring.profiles");
}

/* Takes "a", "!a", "a & b" and lists of them. */
static bool is_active(const char *expression, GHashTable *active)
{
    g_auto(GStrv) choices = g_strsplit_set(expression, ",|", -1);
    for (char **choice = choices; *choice; choice++) {
        g_auto(GStrv) terms = g_strsplit(*choice, "&", -1);
        bool holds = true;
        for (char **term = terms; *term; term++) {
            const char *name = g_strstrip(g_strdelimit(*term, "()", ' '));
            bool is_negated = *name == '!';
            holds &= g_hash_table_contains(active, name + is_negated) != is_negated;
        }
        if (holds)
            return true;
    }
    return false;
}

static GHashTable *active_profiles(struct survey *survey, const GPtrArray *documents)
{
    const char *names = "default";
    for (guint i = 0; i < documents->len; i++) {
        const struct value *active = find_key(documents->pdata[i], "spring.profiles.active");
        if (active)
            names = filled(survey, configured(RANK_FILE, *active), NULL).value.text;
    }
    return profiles_asked_for(survey, names);
}

static void add_document(struct application *application, const struct value *document)
{
    for (size_t i = 0; i < document->count && application->settings->len <= MAX_PROPERTIES; i++) {
        const struct value *setting = &document->items[i];
        g_hash_table_insert(application->variables, (char *)setting->name, (void *)setting);
        if (relaxed_after(setting->name, "spring.kafka") ||
            relaxed_after(setting->name, "spring.cloud.stream"))
            g_ptr_array_add(application->settings, (void *)setting);
    }
}

static void read_documents(struct survey *survey, const char *name, const GPtrArray *documents)
{
    struct application application = {name, arena_pointers(survey->arena),
                                      arena_table(survey->arena)};
    GHashTable *active = active_profiles(survey, documents);
    /* A file such as application-prod.yml wins, wherever it comes. */
    for (int of_profile = 0; of_profile < 2; of_profile++) {
        for (guint i = 0; i < documents->len; i++) {
            const struct value *document = documents->pdata[i], *profiles = profiles_of(document);
            if (matches("(^|/)application-[^/]*$", document->file) != of_profile)
                continue;
            if (profiles && !tally(survey->reading, TALLY_LIST_ITEMS, profiles->source,
                                   count_letters(profiles->text, ",|&")))
                return;
            if (profiles && !is_active(profiles->text, active))
                note_inactive_profile(survey, profiles->source);
            else
                add_document(&application, document);
        }
    }
    if (application.settings->len > MAX_PROPERTIES)
        note_mistake(survey->reading,
                     ((const struct value *)application.settings->pdata[MAX_PROPERTIES])->source,
                     "over the limit of %d settings; check the file", MAX_PROPERTIES);
    else if (application.settings->len > 0)
        read_application(survey, &application);
    else if (documents->len > 0 && is_springs(documents->pdata[0]))
        note_warning(survey->reading, ((const struct value *)documents->pdata[0])->source,
                     "no spring.kafka setting is in effect, so this gives no client; check the "
                     "profile, or import the application's log");
}

/* A document with another spring.application.name begins another application. */
void read_spring(struct survey *survey)
{
    g_autoptr(GPtrArray) documents = g_ptr_array_new();
    const char *name = NULL;
    for (guint i = 0; i < survey->spring_documents->len && !survey_is_over(survey); i++) {
        struct value *document = &g_array_index(survey->spring_documents, struct value, i);
        const struct value *own =
            profiles_of(document) ? NULL : find_key(document, "spring.application.name");
        if (own && name && !g_str_equal(own->text, name)) {
            read_documents(survey, name, documents);
            g_ptr_array_set_size(documents, 0);
        }
        name = own ? own->text : name;
        g_ptr_array_add(documents, document);
    }
    read_documents(survey, name, documents);
}
