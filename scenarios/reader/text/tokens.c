#include "scenarios/reader/text/tokens.h"

#include <assert.h>
#include <glib.h>
#include <stdbool.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/names.h"

#define NO_BREAK_SPACE "\xC2\xA0" /* pasted from web pages */

static_assert(MAX_NESTING == 16 && MAX_GROUP_SETTINGS == 2000 && MAX_VALUES == 2000000,
              "the messages below name them");

enum expected { EXPECT_NAME, EXPECT_EQUALS, EXPECT_VALUE, EXPECT_ITEM, EXPECT_COMMA };

struct bracket {
    char closer;
    int line;
    int number;   /* among all that were opened, from 0 for the file */
    int settings; /* so far */
};

struct scanner {
    const char *next;
    int line;
    enum expected expected;
    bool after_string; /* libconfig joins strings that follow one another */
    int depth;
    size_t values;
    const char *name;                     /* of the value that comes now; NULL for an item */
    struct bracket open[MAX_NESTING + 1]; /* the file itself is the first */
    int opened;
    GArray *last_uses[MAX_NESTING + 1]; /* by depth and name: 1 + the number of that bracket */
    struct pieces *pieces;
    GString *out; /* that of the pieces */
    const char *mistake;
    bool is_lost; /* so what follows the mistake cannot be checked */
};

static void give_up(struct scanner *scanner, const char *mistake)
{
    scanner->mistake = mistake;
    scanner->is_lost = true;
}

static bool looking_at(const struct scanner *scanner, const char *prefix)
{
    return starts_with(scanner->next, prefix);
}

static void skip_to(struct scanner *scanner, const char *end)
{
    for (; scanner->next < end; scanner->next++)
        scanner->line += *scanner->next == '\n';
}

static void skip_block_comment(struct scanner *scanner)
{
    const char *end = strstr(scanner->next + 2, "*/");
    if (end)
        skip_to(scanner, end + 2);
    else
        give_up(scanner, "this /* comment is never closed; end it with */");
}

static void end_value(struct scanner *scanner)
{
    bool in_group = scanner->depth == 0 || scanner->open[scanner->depth].closer == '}';
    scanner->expected = in_group ? EXPECT_NAME : EXPECT_COMMA;
}

/* The limit that a later stage holds a list of this name to. */
static int most_items_of(const char *name, int depth)
{
    static const char *const entries[] = {"brokers",   "topics", "producers",
                                          "consumers", "events", "require"};
    for (size_t i = 0; depth == 0 && i < G_N_ELEMENTS(entries); i++)
        if (names_match(name, entries[i]))
            return MAX_ENTRIES;
    const char *last = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    if (names_match(last, "steps") || names_match(last, "points"))
        return MAX_RATE_POINTS;
    return names_match(last, "links") ? MAX_ENTRIES : MAX_VALUES;
}

/* False if the open group has had that name. */
static bool use_name(struct scanner *scanner, guint name)
{
    GArray **uses = &scanner->last_uses[scanner->depth];
    *uses = *uses ? *uses : g_array_new(FALSE, TRUE, sizeof(int));
    if (name >= (*uses)->len)
        g_array_set_size(*uses, name + 1);
    struct bracket *group = &scanner->open[scanner->depth];
    bool is_new = g_array_index(*uses, int, name) != group->number + 1;
    g_array_index(*uses, int, name) = group->number + 1;
    group->settings += is_new;
    return is_new;
}

static void take_name(struct scanner *scanner)
{
    size_t length = name_length(scanner->next);
    pieces_begin_item(scanner->pieces, scanner->line);
    guint name = pieces_add_name(scanner->pieces, scanner->next, length);
    if (!use_name(scanner, name))
        scanner->mistake = "a name is given twice in one place; keep one";
    scanner->name = scanner->pieces->names->pdata[name];
    scanner->next += length;
    scanner->expected = EXPECT_EQUALS;
}

static void scan_name(struct scanner *scanner)
{
    if (looking_at(scanner, "@include")) {
        scanner->mistake = "@include is not supported; write extends = \"FILE\";";
    } else if (g_ascii_isdigit(*scanner->next)) {
        scanner->mistake = "a number stands where a name belongs; write numbers as 1000 or 0.5, "
                           "with no comma, lists in [ ], and a text that has commas in quotes";
    } else if (!g_ascii_isalpha(*scanner->next)) {
        scanner->mistake =
            "a setting's name belongs here; write name = value; with no quotes on the name";
    } else if (scanner->open[scanner->depth].settings == MAX_GROUP_SETTINGS) {
        give_up(scanner, "over the limit of 2000 settings in one place; check the path");
    } else {
        take_name(scanner);
    }
}

static void scan_equals(struct scanner *scanner)
{
    if (*scanner->next != '=' && *scanner->next != ':') {
        scanner->mistake = "a name has no \"=\" after it; write name = value; and put a value "
                           "that has commas in quotes";
        return;
    }
    g_string_append_c(scanner->out, '=');
    scanner->next++;
    scanner->expected = EXPECT_VALUE;
}

static void scan_string(struct scanner *scanner)
{
    char quote = *scanner->next++;
    g_string_append_c(scanner->out, '"');
    for (; *scanner->next != quote; scanner->next++) {
        if (*scanner->next == '\\' && scanner->next[1])
            g_string_append_c(scanner->out, *scanner->next++);
        else if (*scanner->next == '"')
            g_string_append_c(scanner->out, '\\');
        if (*scanner->next == '\n' || !*scanner->next) {
            scanner->mistake = "a quote is never closed; close it on the same line";
            return;
        }
        g_string_append_c(scanner->out, *scanner->next);
        scanner->values += *scanner->next == ','; /* it may be split there */
    }
    g_string_append_c(scanner->out, '"');
    scanner->next++;
    scanner->after_string = true;
    end_value(scanner);
}

/* It may hold spaces, as in 5 ms, unless another setting follows with no semicolon between. */
static size_t bare_value_length(const char *start)
{
    size_t length = strcspn(start, ";,()[]{}#=\"\n");
    if (start[length] == '=')
        return strcspn(start, " \t=");
    for (size_t i = 1; i < length; i++)
        if (start[i] == '/' && start[i - 1] != ':' && (start[i + 1] == '/' || start[i + 1] == '*'))
            return i;
    return length;
}

/* libconfig reads such a number rightly, and faster than a string. */
static bool is_small_number(const char *start, const char *end)
{
    enum { MOST_DIGITS = 9 };
    const char *digit = start;
    while (digit < end && g_ascii_isdigit(*digit))
        digit++;
    return digit == end && end - start <= (*start == '0' ? 1 : MOST_DIGITS);
}

static void write_word(GString *out, const char *start, const char *end)
{
    bool is_string = !is_small_number(start, end);
    if (is_string)
        g_string_append_c(out, '"');
    for (const char *letter = start; letter < end; letter++) {
        if (*letter == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *letter);
    }
    if (is_string)
        g_string_append_c(out, '"');
}

static void scan_bare_value(struct scanner *scanner)
{
    size_t length = bare_value_length(scanner->next);
    const char *after = scanner->next + length;
    if (length == 0 || after[strspn(after, " \t")] == '=') {
        scanner->mistake = "a value is missing, or has a \"=\"; write name = \"value\";";
        return;
    }
    const char *end = after, *after_digits = scanner->next;
    while (g_ascii_isspace(end[-1]))
        end--;
    while (g_ascii_isdigit(*after_digits) || *after_digits == '-')
        after_digits++;
    if (after_digits > scanner->next && end - after_digits <= 2 && *after_digits == 'L' &&
        end[-1] == 'L')
        end = after_digits; /* libconfig's mark of a 64-bit number */
    write_word(scanner->out, scanner->next, end);
    scanner->next += length;
    end_value(scanner);
}

static void open_bracket(struct scanner *scanner, char closer)
{
    if (scanner->depth == MAX_NESTING) {
        give_up(
            scanner,
            "brackets are nested too deeply, over the limit of 16; close those that came before");
        return;
    }
    bool is_named_list = closer != '}' && scanner->name;
    pieces_open(scanner->pieces, closer == '}',
                is_named_list ? most_items_of(scanner->name, scanner->depth) : MAX_VALUES);
    scanner->open[++scanner->depth] =
        (struct bracket){closer, scanner->line, .number = ++scanner->opened};
    scanner->next++;
    scanner->expected = closer == '}' ? EXPECT_NAME : EXPECT_ITEM;
}

static void close_bracket(struct scanner *scanner)
{
    if (*scanner->next != scanner->open[scanner->depth].closer) {
        give_up(scanner, "this bracket does not match the last one opened; add the missing "
                         "bracket, or remove this one");
        return;
    }
    pieces_close(scanner->pieces);
    scanner->next++;
    scanner->depth--;
    end_value(scanner);
}

static void scan_value(struct scanner *scanner)
{
    static const char openers[] = "{([";
    static const char closers[] = "})]";
    const char *opener = strchr(openers, *scanner->next);
    scanner->values++;
    if (opener)
        open_bracket(scanner, closers[opener - openers]);
    else if (*scanner->next == '"' || *scanner->next == '\'')
        scan_string(scanner);
    else if (looking_at(scanner, "“") || looking_at(scanner, "‘"))
        scanner->mistake = "these quotes are curly; retype them as \"";
    else
        scan_bare_value(scanner);
}

static void scan_item(struct scanner *scanner)
{
    pieces_begin_item(scanner->pieces, scanner->line);
    scanner->name = NULL;
    scan_value(scanner);
}

static void scan_token(struct scanner *scanner)
{
    char letter = *scanner->next;
    bool continues_string = scanner->after_string && letter == '"';
    enum expected expected = scanner->expected;
    scanner->after_string = false;
    if (expected == EXPECT_EQUALS) {
        scan_equals(scanner);
    } else if (expected == EXPECT_VALUE) {
        scan_value(scanner);
    } else if (strchr("})]", letter)) {
        close_bracket(scanner);
    } else if (expected == EXPECT_ITEM) {
        scan_item(scanner);
    } else if (letter == ',' || letter == ';') {
        scanner->expected = expected == EXPECT_COMMA ? EXPECT_ITEM : EXPECT_NAME;
        scanner->next++;
    } else if (expected == EXPECT_COMMA) {
        give_up(scanner, "a list goes on with no comma; put commas between its items, and { } "
                         "around each entry's settings");
    } else if (continues_string) {
        scan_string(scanner);
    } else {
        scan_name(scanner);
    }
    if (scanner->values > MAX_VALUES)
        give_up(scanner, "over the limit of 2000000 values; use count for entries that are alike");
}

static void check_end(struct scanner *scanner)
{
    if (scanner->depth > 0) {
        scanner->line = scanner->open[scanner->depth].line;
        scanner->mistake = "a bracket opened here is never closed; close it";
    } else if (scanner->expected != EXPECT_NAME) {
        scanner->mistake = "the text ends in the middle of a setting; write name = value;";
    }
}

/* Passes over the rest of a faulty setting or item, so that the next can be checked. */
static void recover(struct scanner *scanner, const char *token)
{
    scanner->next = token + 1 + strcspn(token + 1, ";\n()[]{}");
    if (strchr(";()[]{}", *token))
        scanner->next = token;
    end_value(scanner);
    if (*scanner->next && strchr("([{", *scanner->next))
        scanner->expected = EXPECT_VALUE;
    scanner->mistake = NULL;
}

static void note(const struct scanner *scanner, GArray *mistakes)
{
    struct syntax_mistake mistake = {scanner->line, scanner->mistake};
    if (mistakes->len == 0 ||
        g_array_index(mistakes, struct syntax_mistake, mistakes->len - 1).line != mistake.line)
        g_array_append_val(mistakes, mistake);
}

void rewrite_for_libconfig(const char *text, size_t *values, struct pieces *pieces,
                           GArray *mistakes)
{
    struct scanner scanner = {
        .next = text, .line = 1, .values = *values, .pieces = pieces, .out = pieces->out};
    for (int faults = 0; *scanner.next && !scanner.mistake;) {
        const char *token = scanner.next;
        if (g_ascii_isspace(*scanner.next))
            skip_to(&scanner, scanner.next + 1);
        else if (looking_at(&scanner, NO_BREAK_SPACE))
            scanner.next += strlen(NO_BREAK_SPACE);
        else if (looking_at(&scanner, "#") || looking_at(&scanner, "//"))
            scanner.next += strcspn(scanner.next, "\n");
        else if (looking_at(&scanner, "/*"))
            skip_block_comment(&scanner);
        else
            scan_token(&scanner);
        if (scanner.mistake && !scanner.is_lost && ++faults < MAX_MISTAKES_SHOWN) {
            note(&scanner, mistakes);
            recover(&scanner, token);
        }
    }
    if (!scanner.mistake && mistakes->len == 0)
        check_end(&scanner);
    if (scanner.mistake)
        note(&scanner, mistakes);
    *values = scanner.values;
    if (mistakes->len == 0)
        pieces_close(pieces);
    for (size_t i = 0; i < G_N_ELEMENTS(scanner.last_uses); i++)
        g_clear_pointer(&scanner.last_uses[i], g_array_unref);
}
