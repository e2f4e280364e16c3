/* What is hidden in a text, and what is not. */
#include "scenarios/reader/text/value.h"
#include "tests/reader/support.h"

#include "scenarios/reader/secrets.h"

static void assert_shown(const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *shown = without_secrets(examples[i].text);
        assert_string_equal(shown, examples[i].expected ? examples[i].expected : examples[i].text);
    }
}

static void addresses_lose_their_credentials_and_queries(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {"https://ann:a,b@c@host/p and u@h", "https://(hidden)@host/p and u@h"},
        {"ann:hush@a:9092,bob:hush@b:9092", "ann:(hidden)@a:9092,bob:(hidden)@b:9092"},
        {"https://host/push?auth=1,2 more", "https://host/push?(hidden) more"},
        /* The second bytes of these letters are blanks in Latin-1. */
        {"https://ann:voilà1@host", "https://(hidden)@host"},
        {"ann:Åsa@host https://host?à1", "ann:(hidden)@host https://host?(hidden)"},
    };
    assert_shown(examples, G_N_ELEMENTS(examples));
}

static void a_secrets_name_hides_the_rest(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {"Module required username=\"a\" b;", "Module required (hidden)"},
        {"{\"API-Key\": 1x}", "{\"(hidden)"},
        {"db.PWD_2 = a", "db.(hidden)"},
        {"a pwd=", "a (hidden)"},
        {"password:12é", "(hidden)"},
        {"x credentials:a", "x (hidden)"},
        {"send Bearer a b", "send (hidden)"},
        {"tool --password a", "tool (hidden)"},
        {"-----BEGIN KEY", "(hidden)"},
    };
    assert_shown(examples, G_N_ELEMENTS(examples));
}

static void look_alikes_stay(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {.text = "TOKEN://token:9092,b:9092"},
        {.text = "keys = uniform; key_size = 1"},
        {.text = "ask ann@example.org: why?"},
        {.text = "a:9092,ann@host"},
    };
    assert_shown(examples, G_N_ELEMENTS(examples));
    assert_true(names_a_secret("ssl.key.Password") && names_a_secret("api_keys"));
    assert_false(names_a_secret("keys") || names_a_secret("token.endpoint"));
}

static void only_what_looks_like_a_name_is_shown(void **state G_GNUC_UNUSED)
{
    static const char *const parts[] = {"a", "Z9", "abcdefghijk", ".", ".", "-", "_", "/"};
    g_autoptr(GRegex) name =
        g_regex_new("^([a-zA-Z_-]{1,20}|[a-zA-Z0-9_-]{1,24}([._-][a-zA-Z0-9]{1,24})+)$",
                    G_REGEX_DEFAULT, 0, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int left = g_rand_int_range(random, 0, 12); left > 0; left--)
            g_string_append(text, parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
        assert_int_equal(is_safe_to_show(text->str), g_regex_match(name, text->str, 0, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(only_what_looks_like_a_name_is_shown),
        cmocka_unit_test(addresses_lose_their_credentials_and_queries),
        cmocka_unit_test(a_secrets_name_hides_the_rest),
        cmocka_unit_test(look_alikes_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
