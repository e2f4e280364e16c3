/* The .properties file of a broker or a client. Its names tell which. */
#include "scenarios/reader/import/formats/formats.h"

/* How many of its names only each of these takes. */
struct votes {
    int brokers, producers, consumers, clients, librdkafka;
    int known;
};

static bool java_has(enum section_id section, const char *name)
{
    const struct setting *row = section_find(&sections[section], name, KAFKAS_ROWS);
    return row && !is_only_librdkafkas(row);
}

static void vote(struct votes *votes, const char *name)
{
    bool producers = section_find(&sections[SECTION_PRODUCERS], name, KAFKAS_ROWS);
    bool consumers = section_find(&sections[SECTION_CONSUMERS], name, KAFKAS_ROWS);
    bool java_producers = java_has(SECTION_PRODUCERS, name);
    bool java_consumers = java_has(SECTION_CONSUMERS, name);
    bool brokers = java_has(SECTION_BROKERS, name);
    votes->known += brokers || producers || consumers;
    if (brokers) {
        votes->brokers += !java_producers && !java_consumers;
    } else if (java_producers || java_consumers) {
        votes->producers += !java_consumers;
        votes->consumers += !java_producers;
        votes->clients++;
    } else if (producers || consumers) {
        votes->producers += !consumers;
        votes->consumers += !producers;
        votes->librdkafka++;
        votes->clients++;
    }
}

static struct part *process_of(struct survey *survey, enum section_id section,
                               const struct value *properties, bool is_on_disk)
{
    struct part *process = part_new(survey, section, NULL, properties->items[0].source);
    process->is_configured = true;
    process->properties = is_on_disk ? properties->items[0].file : NULL;
    for (size_t i = 0; i < properties->count; i++)
        part_add(survey, process,
                 filled(survey, configured(RANK_FILE, properties->items[i]), NULL));
    return process;
}

static void add_client(struct survey *survey, struct part *client, const struct votes *votes)
{
    if (votes->librdkafka > 0 && !part_fact(client, "key.serializer") &&
        !part_fact(client, "key.deserializer")) {
        struct fact library = stated(RANK_HINTED, client->source, "client", "librdkafka");
        library.note = "the file has names that only it takes";
        part_add(survey, client, library);
    }
    if (votes->producers + votes->consumers > 0)
        enlist(survey, client);
    else
        part_absorb(survey, survey->common[client->section], client, true);
}

const char *read_kafka_properties(struct survey *survey, const struct value *properties,
                                  bool is_on_disk)
{
    struct votes votes = {0};
    for (size_t i = 0; i < properties->count; i++)
        vote(&votes, properties->items[i].name);
    if (votes.known == 0)
        return NULL;
    if (votes.brokers > votes.clients) {
        enlist(survey, process_of(survey, SECTION_BROKERS, properties, is_on_disk));
        return "broker properties";
    }
    /* A few of the other's names are more likely misplaced than meant for both. */
    bool is_for_any = votes.producers + votes.consumers == 0;
    bool produces = is_for_any || 2 * votes.producers > votes.consumers ||
                    value_member(properties, "key.serializer");
    bool consumes = is_for_any || 2 * votes.consumers > votes.producers ||
                    value_member(properties, "key.deserializer");
    if (produces)
        add_client(survey, process_of(survey, SECTION_PRODUCERS, properties, is_on_disk), &votes);
    if (consumes)
        add_client(survey, process_of(survey, SECTION_CONSUMERS, properties, is_on_disk), &votes);
    if (produces && consumes)
        return "client properties";
    return produces ? "producer properties" : "consumer properties";
}
