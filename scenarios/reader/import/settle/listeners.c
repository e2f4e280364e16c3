/* Brokers usually choose TLS by the names of their listeners, which a scenario does not read. */
#include "scenarios/reader/import/settle/settle.h"

#include "scenarios/reader/input_limits.h"

/* Without the map, a listener is named after its protocol. */
static bool is_encrypted(const struct part *broker, const char *name)
{
    const char *map = part_text(broker, "listener.security.protocol.map");
    g_auto(GStrv) pairs = g_strsplit(map ? map : "", ",", MAX_LISTENERS);
    const char *protocol = name;
    for (char **pair = pairs; *pair; pair++) {
        char *colon = strchr(*pair, ':');
        if (!colon)
            continue;
        *colon = '\0';
        if (g_ascii_strcasecmp(g_strstrip(*pair), name) == 0)
            protocol = colon + 1;
    }
    return matches("^\\s*(SASL_)?SSL\\s*$", protocol);
}

static bool all_encrypt(const struct part *broker, const char *listeners)
{
    const char *controllers = part_text(broker, "controller.listener.names");
    g_auto(GStrv) controller_names = g_strsplit_set(controllers ? controllers : "", ", ", -1);
    g_auto(GStrv) each = g_strsplit(listeners, ",", MAX_LISTENERS);
    int encrypted = 0, plain = 0;
    for (char **listener = each; *listener; listener++) {
        (*listener)[strcspn(*listener, ":")] = '\0';
        if (!g_strv_contains((const char *const *)controller_names, g_strstrip(*listener)))
            ++*(is_encrypted(broker, *listener) ? &encrypted : &plain);
    }
    return encrypted > 0 && plain == 0;
}

void settle_listeners(struct survey *survey, struct part *broker)
{
    const struct fact *listeners = part_fact(broker, "listeners");
    if (listeners && all_encrypt(broker, listeners->value.text)) {
        struct fact tls = stated(RANK_HINTED, listeners->value.source, "tls", "true");
        tls.note = "every listener has it";
        part_add(survey, broker, tls);
    }
    const struct fact *own = part_fact(broker, "inter.broker.listener.name");
    if (own && is_encrypted(broker, own->value.text)) {
        struct fact protocol = implied(own->value.source, "security.inter.broker.protocol", "SSL",
                                       "that listener has TLS");
        part_forget(broker, protocol.value.name); /* a log shows its default, which is not used */
        part_add(survey, broker, protocol);
    }
}
