/* What people type, and what libconfig alone would misread or refuse. */
#include "tests/reader/support.h"

#include "scenarios/reader/text/syntax.h"

static void large_numbers_do_not_wrap(void **state)
{
    const struct spec *spec =
        read_spec(state, WITH_PRODUCER("buffer_memory = 4294967296; max_block_ms = 2592000000L;"));
    assert_int_equal(spec->producers[0].buffer_memory_bytes, 4 * GIB);
    assert_int_equal(spec->producers[0].max_block_ns, 2592000000 * NS_PER_MS);
}

static void every_spelling_gives_the_same_value(void **state)
{
    const char *const spellings[] = {
        WITH_PRODUCER("linger_ms = 20;"),
        WITH_PRODUCER("linger_ms\u00a0=\u00a020;"),
        WITH_PRODUCER("linger.ms = 020;"),
        WITH_PRODUCER("linger.ms = 20ms;"),
        WITH_PRODUCER("Linger.MS : \" 20 \","),
        WITH_PRODUCER("linger.ms = 0.02 S // a comment\n"),
        WITH_PRODUCER("linger.ms = '20' # a comment\n"),
        WITH_PRODUCER("acks = ALL linger.ms = 20 /* a comment */ count = 1"),
        WITH_PRODUCER("linger.ms =\n \"2\" \"0\";"),
        WITH_PRODUCER("linger = { ms = 20; };"),
        "\xEF\xBB\xBF" WITH_PRODUCER("\r\nlinger.ms = 20\r\n"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_int_equal(read_spec(state, spellings[i])->producers[0].linger_ns, 20 * NS_PER_MS);
}

static void lists_may_mix_numbers_and_end_with_a_comma(void **state)
{
    const struct spec *spec =
        read_spec(state, "topics = [{ name = a; }, { name = b; },];\n"
                         "producers = { topics = (a, \"b\",); shares = [1, 3.0]; };");
    assert_int_equal(spec->producers[0].topic_count, 2);
    assert_true(spec->producers[0].topic_shares[1] == 0.75);
}

static void strings_may_hold_what_looks_like_syntax(void **state)
{
    const struct spec *spec =
        read_spec(state, MINIMAL "description = \"a /* \\\"b\\\" # [c]; d.e\";");
    assert_string_equal(spec->description, "a /* \"b\" # [c]; d.e");
}

static void syntax_mistakes_name_their_line_and_cause(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {"\n\n/* never closed\n" MINIMAL, "s.cfg:3: this /* comment is never closed"},
        {"/* a\nb */\nname = \"x;\n", "s.cfg:3: a quote is never closed"},
        {"\ntopics = ({ name = \"t\"; }\n", "s.cfg:2: a bracket opened here is never closed"},
        {"topics = ({ name = \"t\";\n);", "s.cfg:2: this bracket does not match"},
        {"@include \"other.cfg\"", "write extends ="},
        {"name = “x”;", "curly"},
        {"name \"x\";", "has no \"=\""},
        {"name = ;", "a value is missing"},
        {"name =\nseed = 2;", "a value is missing"},
        {"name =", "ends in the middle"},
        {"\"name\" = \"x\";", "no quotes on the name"},
        {WITH_PRODUCER("rate = 20,000;"), "with no comma"},
        {WITH_BROKERS("zones = [\"a\" \"b\"];"), "no comma"},
        {"a = [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]];", "nested too deeply"},
        {"seed = 1;\nseed = 2;", "s.cfg:2: a name is given twice"},
        {WITH_PRODUCER("linger.ms = 1;\nlinger_ms = 2;"),
         "s.cfg:2: linger.ms is also given at s.cfg:1"},
    };
    ASSERT_REFUSED(examples);
}

static void unknown_names_get_the_nearest_real_one(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_PRODUCER("lingr_ms = 5;"), "did you mean linger.ms?"},
        {WITH_GROUP("fetch-min-bytes = 5;"), "did you mean fetch.min.bytes?"},
        {WITH_BROKERS("disks = { througput = 5; };"), "did you mean disks.throughput?"},
        {WITH_GROUP("rate = 5;"), "move it to producers"},
        {MINIMAL "linger.ms = 5;", "move it to producers"},
        {MINIMAL "consumer = {};", "did you mean consumers?"},
        {WITH_PRODUCER("topic = \"tt\";"), "there is no topic \"tt\"; did you mean t?"},
        {MINIMAL "require = [\"record_failed < 1\"];", "did you mean records_failed?"},
    };
    ASSERT_REFUSED(examples);
}

static void all_mistakes_come_at_once_in_the_order_of_the_file(void **state G_GNUC_UNUSED)
{
    g_autofree char *message = refusal_of("topics = { replication_factor = 4; };\n"
                                          "producers = { acks = 2; };\n\n\n\n\n\n\n\n\n"
                                          "duraton = \"1m\";",
                                          NULL);
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    assert_int_equal(g_strv_length(lines), 3);
    assert_contains(lines[0], "s.cfg:1: ");
    assert_contains(lines[1], "s.cfg:2: ");
    assert_contains(lines[2], "s.cfg:11: ");
}

static void each_line_of_bad_syntax_is_named_and_no_other(void **state G_GNUC_UNUSED)
{
    static const char *const faulty[] = {
        "name = \"x;",
        "name = “x”;",
        "name \"x\";",
        "name = ;",
        "\"name\" = \"x\";",
        "a = { rate = 20,000; b = 1; };",
        "topics { name = t; };",
        "b = { name = };",
        "c = [\"x\", \"y];",
        "@include \"other.cfg\"",
        "fine0 = 1;",
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(faulty); i++)
        g_string_append_printf(text, "%s\nfine%zu = { b = [1, 2]; };\n", faulty[i], i);
    g_autofree char *message = refusal_of(text->str, NULL);
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    assert_int_equal(g_strv_length(lines), G_N_ELEMENTS(faulty));
    for (size_t i = 0; i < G_N_ELEMENTS(faulty); i++) {
        g_autofree char *place = g_strdup_printf("s.cfg:%zu: ", 2 * i + 1);
        assert_contains(lines[i], place);
    }
}

static void an_item_of_a_list_is_blamed_at_its_own_line(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_PRODUCER("topics = [\nu,\n\nt];"), "s.cfg:2: there is no topic"},
        {WITH_PRODUCER("topics = [t,\n\"u\"\n\n];"), "s.cfg:2: there is no topic"},
    };
    ASSERT_REFUSED(examples);
}

/* Names and texts end with the line that they are on, and begin with their place. */
struct draftsman {
    GRand *random;
    GString *text;
    int line, values;
};

/* NOLINTNEXTLINE(misc-no-recursion): bounded by `depth` */
static void write_items(struct draftsman *draftsman, bool is_group, int depth)
{
    int count = g_rand_int_range(draftsman->random, 0,
                                 1 << g_rand_int_range(draftsman->random, 1, 8 - depth));
    for (int i = 0; i < count; i++, draftsman->values++) {
        for (; g_rand_int_range(draftsman->random, 0, 3) == 0; draftsman->line++)
            g_string_append_c(draftsman->text, '\n');
        if (is_group)
            g_string_append_printf(draftsman->text, "n%d.%d = ", i, draftsman->line);
        int kind = depth == 4 ? 2 : g_rand_int_range(draftsman->random, 0, 6);
        if (kind < 2) {
            g_string_append_c(draftsman->text, "[{"[kind]);
            write_items(draftsman, kind, depth + 1);
            g_string_append_printf(draftsman->text, "%c,", "]}"[kind]);
        } else {
            g_string_append_printf(draftsman->text, "t%d.%d,", i, draftsman->line);
        }
    }
}

/* Returns how many values it holds. NOLINTNEXTLINE(misc-no-recursion): as deep as it was written */
static int check_items(const struct value *value)
{
    int count = (int)value->count;
    for (size_t i = 0; i < value->count; i++) {
        const struct value *item = &value->items[i];
        g_autofree char *mark = g_strdup_printf("%zu.%s", i, item->source + strlen("s.cfg:"));
        assert_int_equal(item->name != NULL, value->kind == VALUE_GROUP);
        if (item->name)
            assert_string_equal(item->name + 1, mark);
        if (item->kind == VALUE_TEXT)
            assert_string_equal(item->text + 1, mark);
        count += check_items(item);
    }
    return count;
}

static void long_groups_and_lists_keep_their_order_and_lines(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 1; seed <= 100; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
        struct draftsman draftsman = {random, text, .line = 1};
        write_items(&draftsman, true, 0);
        struct arena arena = {0};
        struct reading reading = {.arena = &arena, .mistakes = mistakes};
        const struct value *root = parse_scenario_syntax(&reading, text->str, "s.cfg");
        assert_non_null(root);
        assert_int_equal(check_items(root), draftsman.values);
        arena_clear(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(large_numbers_do_not_wrap),
        READER_TEST(every_spelling_gives_the_same_value),
        READER_TEST(lists_may_mix_numbers_and_end_with_a_comma),
        READER_TEST(strings_may_hold_what_looks_like_syntax),
        READER_TEST(syntax_mistakes_name_their_line_and_cause),
        READER_TEST(each_line_of_bad_syntax_is_named_and_no_other),
        READER_TEST(an_item_of_a_list_is_blamed_at_its_own_line),
        READER_TEST(long_groups_and_lists_keep_their_order_and_lines),
        READER_TEST(unknown_names_get_the_nearest_real_one),
        READER_TEST(all_mistakes_come_at_once_in_the_order_of_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
