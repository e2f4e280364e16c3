#include "scenarios/reader/text/notation.h"

#include <string.h>

#include "scenarios/reader/text/names.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/quantity.h"

#define NARROW_SPACE "\u202F"
#define APOSTROPHE "\u2019"
#define GAP "(?:[ ,.]|" NARROW_SPACE ")"

/* Three parts in any order, and perhaps a time of day. */
static const char date_pattern[] =
    "(?i)^(\\d{1,4}|[a-z]{3,9})([-/. ])(\\d{1,2}|[a-z]{3,9})[-/., ]{1,2}(\\d{1,4})"
    "(?:" GAP "{1,2}(\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:\\.\\d{1,9})?))?" GAP "?([ap]m)?)?$";
enum { FIRST = 1, MARK, SECOND, THIRD, HOUR, MINUTE, SECONDS, HALF_OF_DAY, DATE_PARTS };

#define CELL_STARTS "\";\t" /* after which a number may have a comma */
#define OVER_TWELVE "(?:1[3-9]|[23]\\d)"

/* Often only the header has quotes, and the rest need not be searched. */
static char find_thousands_mark(const char *text)
{
    enum { LONGEST_MATCH = sizeof ";123,123,123,123,123.1" - 1 };
    const char *end = text;
    for (const char *start = CELL_STARTS; *start; start++) {
        const char *last = strrchr(end, *start);
        end = last ? last : end;
    }
    size_t length = (size_t)(end - text) + strnlen(end, LONGEST_MATCH);
    if (regex_matches_within("[" CELL_STARTS "][1-9]\\d{0,2}(?:,\\d{3}){1,4}\\.\\d", text, length))
        return ',';
    return regex_matches_within("[" CELL_STARTS "][1-9]\\d{0,2}(?:\\.\\d{3}){1,4},\\d", text,
                                length)
               ? '.'
               : '\0';
}

struct notation notation_of(const char *text)
{
    return (struct notation){text, .thousands_mark = find_thousands_mark(text),
                             .date = regex_for(date_pattern, text)};
}

static void find_date_order(struct notation *notation)
{
    const char *text = g_steal_pointer(&notation->unsearched);
    notation->has_day_first =
        regex_matches("(?m)(?:^|[\",;\t]) ?" OVER_TWELVE "[-/]\\d\\d?[-/]\\d{4}", text);
    notation->has_month_first =
        regex_matches("(?m)(?:^|[\",;\t]) ?\\d\\d?[-/]" OVER_TWELVE "[-/]\\d{4}", text);
}

/* Or a month's English name. 0 for any other word. */
static int number_in(const char *part)
{
    static const char *const months[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                         "jul", "aug", "sep", "oct", "nov", "dec"};
    int number = 0;
    for (size_t i = 0; g_ascii_isalpha(*part) && i < G_N_ELEMENTS(months); i++)
        if (g_ascii_strncasecmp(part, months[i], strlen(months[i])) == 0)
            return (int)i + 1;
    for (; g_ascii_isdigit(*part); part++)
        number = 10 * number + (*part - '0');
    return number;
}

/* FIRST or SECOND, in a date that ends with its year; 0 if nothing tells. */
static int place_of_month(struct notation *notation, const char *const *parts)
{
    if (g_ascii_isalpha(*parts[FIRST]))
        return FIRST;
    if (g_ascii_isalpha(*parts[SECOND]) || *parts[MARK] == '.' ||
        number_in(parts[FIRST]) == number_in(parts[SECOND]))
        return SECOND;
    if (notation->unsearched)
        find_date_order(notation);
    if (notation->has_day_first == notation->has_month_first)
        return 0;
    return notation->has_month_first ? FIRST : SECOND;
}

static enum date_reading read_parts(struct notation *notation, const char *const *parts, double *us)
{
    bool year_leads = count_digits(parts[FIRST]) == 4;
    if (!year_leads && count_digits(parts[THIRD]) != 4)
        return DATE_NONE;
    int month = year_leads ? SECOND : place_of_month(notation, parts);
    if (!month)
        return DATE_AMBIGUOUS;
    int day = year_leads ? THIRD : FIRST + SECOND - month;
    int hour = number_in(parts[HOUR]);
    if (*parts[HALF_OF_DAY])
        hour = hour % 12 + (g_ascii_tolower(*parts[HALF_OF_DAY]) == 'p' ? 12 : 0);
    g_autoptr(GDateTime) minute =
        g_date_time_new_utc(number_in(parts[year_leads ? FIRST : THIRD]), number_in(parts[month]),
                            number_in(parts[day]), hour, number_in(parts[MINUTE]), 0);
    if (!minute)
        return DATE_NONE;
    const char *rest = NULL;
    *us = (double)g_date_time_to_unix(minute) * 1e6 +
          (*parts[SECONDS] ? number_at_start(parts[SECONDS], &rest) * 1e6 : 0);
    return DATE_READ;
}

enum date_reading notation_read_date(struct notation *notation, const char *cell, double *us)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(notation->date, cell, 0, &match))
        return DATE_NONE;
    const char *parts[DATE_PARTS]; /* each goes on to the end of the cell */
    for (int i = 0; i < DATE_PARTS; i++) {
        int start = -1;
        g_match_info_fetch_pos(match, i, &start, NULL);
        parts[i] = start < 0 ? "" : cell + start;
    }
    return read_parts(notation, parts, us);
}

static bool is_point(char letter)
{
    return letter == '.' || letter == ',';
}

/* Of a mark that may part thousands, with three digits after it; 0 if the text has no such start.
 */
static size_t group_length(const char *text)
{
    size_t mark = *text == ',' || *text == '.' || *text == '\'' || *text == ' ';
    if (*text == *NARROW_SPACE &&
        (starts_with(text, NARROW_SPACE) || starts_with(text, APOSTROPHE)))
        mark = strlen(NARROW_SPACE);
    return mark > 0 && count_digits(text + mark) == 3 ? mark + 3 : 0;
}

/* Just past the number whose first group begins there; NULL unless it is clearly grouped. */
static const char *end_of_grouped(const struct notation *notation, const char *first)
{
    size_t length = group_length(first);
    const char *end = first + length;
    while (group_length(end) == length && memcmp(end, first, length - 3) == 0)
        end += length;
    if (is_point(*end) && *end != *first && g_ascii_isdigit(end[1]))
        end += 1 + count_digits(end + 1);
    bool may_be_decimal =
        is_point(*first) && end == first + length && *first != notation->thousands_mark;
    return may_be_decimal || is_point(*end) ? NULL : end;
}

char notation_first_mark(const char *cell)
{
    size_t digits = count_digits(cell);
    if (digits == 0 || digits > 3 || *cell == '0' || group_length(cell + digits) == 0)
        return '\0';
    return cell[digits];
}

bool notation_ungroup(const struct notation *notation, char *cell)
{
    char mark = notation_first_mark(cell), *kept = cell;
    const char *end = mark ? end_of_grouped(notation, cell + count_digits(cell)) : NULL;
    if (!end)
        return false;
    for (const char *next = cell; *next; next++) {
        if (next >= end || g_ascii_isdigit(*next))
            *kept++ = *next;
        else if (*next != mark && is_point(*next))
            *kept++ = '.';
    }
    *kept = '\0';
    return true;
}
