/* Small tools that the readers of all formats share. */
#include "scenarios/reader/import/survey.h"

#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/quantity.h"

#define OPTIONS "(?im)"

bool matches_within(const char *pattern, const char *text, size_t length)
{
    g_autofree char *with_options = g_strconcat(OPTIONS, pattern, NULL);
    return regex_matches_within(with_options, text, length);
}

bool matches(const char *pattern, const char *text)
{
    return matches_within(pattern, text, strlen(text));
}

const char *capture(struct arena *arena, const char *pattern, const char *text)
{
    g_autofree char *with_options = g_strconcat(OPTIONS, pattern, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex_for(with_options, text), text, 0, &match)
               ? keep_text(arena, g_match_info_fetch(match, 1))
               : NULL;
}

const char *whole_text(struct arena *arena, int64_t number)
{
    return text_with_number(arena, number < 0 ? "-" : "", "", (uint64_t)ABS(number), "");
}

struct value value_at(const struct value *group, const char *path)
{
    g_autofree char *names = g_strdup(path);
    for (char *rest = names; rest;) {
        const struct value *member = value_member(group, strsep(&rest, "/"));
        if (!member)
            return (struct value){
                .name = "", .file = group->file, .source = group->source, .text = ""};
        group = member;
    }
    return *group;
}

struct input input_within(const struct value *value)
{
    const char *colon = strrchr(value->source, ':');
    return (struct input){value->text, value->file,
                          (size_t)whole_number(colon ? colon + 1 : NULL, 1), .is_nested = true};
}

bool next_line(struct lines *lines)
{
    if (!lines->line) {
        lines->line = g_string_new(NULL);
        lines->rest = lines->input->text;
    }
    if (!*lines->rest || survey_is_over(lines->survey)) {
        g_string_free(g_steal_pointer(&lines->line), TRUE);
        return false;
    }
    const char *start = lines->rest, *end = strchr(start, '\n');
    end = end ? end : start + strlen(start);
    lines->rest = end + (*end == '\n');
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (start < end && g_ascii_isspace(end[-1]))
        end--;
    g_string_append_len(g_string_truncate(lines->line, 0), start, end - start);
    lines->count++;
    return true;
}

const char *line_source(const struct lines *lines)
{
    return source_of_line(lines->survey->reading, lines->input->file,
                          lines->input->first_line + lines->count - 1);
}

/* The first test is the quickest, and settles most letters. */
char *end_of_word(char *text)
{
    while (*text > ' ' || (*text && *text != ' ' && *text != '\t'))
        text++;
    return text;
}

size_t split_words(char *text, char **words, size_t room)
{
    size_t count = 0;
    while (count < room) {
        while (*text == ' ' || *text == '\t')
            text++;
        if (!*text)
            break;
        words[count++] = text;
        text = end_of_word(text);
        if (*text)
            *text++ = '\0';
    }
    return count;
}
