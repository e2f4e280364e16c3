/* What `kafka-consumer-groups --describe` prints: offsets, and with --members or --state those. */
#include "scenarios/reader/import/formats/formats.h"

#include <math.h>

enum { MOST_COLUMNS = 16, ABSENT = -1 };

struct description {
    struct survey *survey;
    const struct lines *lines;
    int group, topic, partition, lag, member; /* columns */
    bool shows_state;
    size_t least_words;
    size_t starts[MOST_COLUMNS], column_count; /* of the headings, within their line */
    struct part *last_group, *last_topic;      /* of the row before; or NULL */
    const char *last_member;                   /* likewise */
    bool has_news; /* this row; most tell only of lag, and no limit counts those */
};

static int column_of(char *const *words, size_t count, const char *heading)
{
    for (size_t i = 0; i < count; i++)
        if ((*words[i] == *heading || *words[i] == *heading - 'A' + 'a') &&
            g_ascii_strcasecmp(words[i], heading) == 0)
            return (int)i;
    return ABSENT;
}

static void read_header(struct description *description, char *const *words, size_t count)
{
    struct description header = {
        description->survey,
        description->lines,
        .lag = column_of(words, count, "LAG"),
        .member = column_of(words, count, "CONSUMER-ID"),
        .shows_state = column_of(words, count, "#MEMBERS") != ABSENT,
    };
    if (header.member == ABSENT && header.lag == ABSENT && !header.shows_state)
        return;
    tally(header.survey->reading, TALLY_HEADINGS, header.lines->input->file, 1);
    header.group = column_of(words, 1, "GROUP");
    header.topic = column_of(words, count, "TOPIC");
    header.partition = column_of(words, count, "PARTITION");
    /* The assignor is left blank for a group without members. */
    header.least_words =
        header.shows_state ? count - 1 : (size_t)MAX(header.member + 3, header.lag + 1);
    for (; header.column_count < count; header.column_count++)
        header.starts[header.column_count] = (size_t)(words[header.column_count] - words[0]);
    *description = header;
}

static void read_state(struct survey *survey, struct part *group, char *const *words, size_t count,
                       const char *source)
{
    static const char *const assignors[] = {
        "uniform", "range", "roundrobin", "sticky", "cooperative-sticky", NULL};
    tally(survey->reading, TALLY_HEADINGS, source, 1);
    part_add(survey, group, stated(RANK_DESCRIBED, source, "count", words[count - 1]));
    for (size_t i = 2; i < count; i++)
        for (const char *const *assignor = assignors; *assignor; assignor++)
            if (g_ascii_strcasecmp(words[i], *assignor) == 0)
                group->assignor = (struct value){
                    .name = "partition.assignment.strategy", .source = source, .text = *assignor};
}

static const char *source_of_news(struct description *description)
{
    description->has_news = true;
    return line_source(description->lines);
}

static void read_offsets(struct description *description, struct part *group, char *const *words)
{
    struct survey *survey = description->survey;
    const char *name = words[description->topic];
    int64_t partition = whole_number(words[description->partition], NO_ID);
    if (partition == NO_ID)
        return;
    if (!description->last_topic || strcmp(description->last_topic->key, name) != 0) {
        const char *source = source_of_news(description);
        part_subscribe(survey, group, name, RANK_DESCRIBED, source);
        if (!group->topics || !g_hash_table_contains(group->topics, name))
            return;
        description->last_topic = topic_named(survey, name, source);
    }
    struct part *topic = description->last_topic;
    if (partition >= topic->least_partitions)
        topic->least_partitions = part_number(topic, "partitions", 0);
    if (partition >= topic->least_partitions) {
        topic->least_partitions = partition + 1;
        hint_at_shape(survey, topic, partition + 1, 0, source_of_news(description));
    }
    const char *unit = NULL;
    if (description->lag != ABSENT)
        group->lag += fmax(number_at_start(words[description->lag], &unit), 0);
}

static void read_member(struct description *description, struct part *group, const char *member)
{
    struct arena *arena = description->survey->arena;
    if (!group->members) {
        group->members = arena_table(arena);
        group->members_source = line_source(description->lines);
    }
    if (strcmp(member, "-") == 0 || g_strcmp0(member, description->last_member) == 0)
        return;
    description->last_member = g_hash_table_lookup(group->members, member);
    if (description->last_member)
        return;
    description->last_member = arena_text(arena, member);
    g_hash_table_add(group->members, (char *)description->last_member);
    description->has_news = true;
}

/* Notes and prompts may follow a table, so a row must have its numbers or its host in place. */
static bool is_row(const struct description *description, char *const *words, size_t count)
{
    if (description->least_words == 0 || count < description->least_words)
        return false;
    if (description->shows_state)
        return whole_number(words[count - 1], NO_ID) != NO_ID &&
               strchr(words[1 + description->group], ':');
    if (description->partition != ABSENT &&
        (size_t)MAX(description->partition, description->topic) < count)
        return strspn(words[description->partition], G_CSET_DIGITS "-") ==
               strlen(words[description->partition]);
    return description->member != ABSENT && description->partition == ABSENT &&
           (strchr(words[description->member + 1], '/') ||
            strchr(words[description->member + 2], '/'));
}

static void read_row(struct description *description, char *const *words, size_t count)
{
    struct survey *survey = description->survey;
    const char *name = description->group == ABSENT ? "group" : words[0];
    if (!description->last_group || g_strcmp0(description->last_group->key, name) != 0) {
        description->last_group =
            part_for(survey, SECTION_CONSUMERS, name, source_of_news(description));
        description->last_topic = NULL;
        description->last_member = NULL;
    }
    struct part *group = description->last_group;
    if (description->shows_state) {
        read_state(survey, group, words, count, line_source(description->lines));
        return;
    }
    if (description->topic != ABSENT && description->partition != ABSENT)
        read_offsets(description, group, words);
    if (description->member != ABSENT)
        read_member(description, group, words[description->member]);
}

/* A group's name may have spaces, so a row that still lines up with its header is cut there. */
static size_t split_row(const struct description *description, const GString *row, char **words)
{
    char *line = row->str;
    const size_t *starts = description->starts;
    size_t count = description->column_count;
    bool lines_up = count > 0;
    for (size_t i = 1; lines_up && i < count; i++)
        lines_up = starts[i] < row->len && line[starts[i] - 1] == ' ' && line[starts[i]] != ' ';
    if (!lines_up)
        return split_words(line, words, MOST_COLUMNS);
    for (size_t i = 0; i < count; i++) {
        words[i] = line + starts[i];
        char *end = line + (i + 1 < count ? starts[i + 1] - 1 : row->len);
        while (end > words[i] && (end[-1] == ' ' || g_ascii_isspace(end[-1]))) /* mostly padding */
            end--;
        *end = '\0';
    }
    return count;
}

const char *read_groups_description(struct survey *survey, const struct input *input)
{
    struct lines lines = {survey, .input = input};
    struct description description = {survey, .lines = &lines};
    bool is_found = false;
    while (next_line(&lines)) {
        char *words[MOST_COLUMNS];
        size_t count = split_row(&description, lines.line, words);
        tally(survey->reading, TALLY_SPLIT_LINES, NULL, 1);
        if (is_row(&description, words, count)) {
            description.has_news = false;
            read_row(&description, words, count);
            tally(survey->reading, TALLY_ROWS, input->file, description.has_news);
            is_found = true;
        } else {
            tally(survey->reading, TALLY_SEARCHED, NULL, count);
            read_header(&description, words, count);
        }
    }
    return is_found ? "kafka-consumer-groups --describe" : NULL;
}
