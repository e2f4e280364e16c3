#include "tests/compression/samples.h"

struct sample *sample_of_bytes(const char *bytes, gssize length, char **mistake)
{
    return sample_new(g_string_new_len(bytes, length), "sample.json", mistake);
}

struct sample *sample_of_text(const char *text)
{
    char *mistake;
    struct sample *sample = sample_of_bytes(text, -1, &mistake);
    assert_null(mistake);
    return sample;
}

struct sample *sample_of_events(int records)
{
    static const char *const ACTIONS[] = {"page_view", "search", "add_to_cart", "checkout"};
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < records; i++) {
        guint32 session = g_rand_int(chance), item = g_rand_int(chance) % 100000;
        g_string_append_printf(text,
                               "{\"sequence\":%d,\"action\":\"%s\",\"session\":\"%08x\","
                               "\"path\":\"/shop/item/%u\",\"agent\":\"Mozilla/5.0 (X11; Linux)\","
                               "\"status\":200}\n",
                               i, ACTIONS[item % G_N_ELEMENTS(ACTIONS)], session, item);
    }
    return sample_of_text(text->str);
}

struct sample *sample_of_noise(int records, int value_bytes)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < records; i++) {
        for (int j = 0; j < value_bytes; j++)
            g_string_append_c(text, (char)g_rand_int_range(chance, 'a', 'a' + 16));
        g_string_append_c(text, '\n');
    }
    return sample_of_text(text->str);
}
