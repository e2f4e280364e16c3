#include "cli/output/import_report.h"
#include "cli/output_file.h"
#include "cli/steps.h"

#define DEFAULT_OUTPUT "imported.cfg"

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    const struct import_request request = {
        .paths = options->arguments,
        .output = options->output ? options->output : DEFAULT_OUTPUT,
        .seed = options->has_seed ? &options->seed : NULL,
        .sets = options->sets,
        .profiles = options->profiles,
    };
    if (!may_write(options, request.output, &error))
        return fail(error);
    g_autoptr(imported_handle) imported = import_files(&request, &error);
    if (!imported)
        return fail(error);
    enum exit_status status = write_file(options, request.output, imported->text);
    if (status == EXIT_DONE && options->json)
        print_import_json(&request, imported);
    else if (status == EXIT_DONE && !options->quiet)
        print_import_screen(&request, imported, options->all_settings);
    return status;
}

const struct command import_command = {
    .name = "import",
    .arguments = "FILE...",
    .summary = "Make a scenario from the configuration that you already have",
    .examples = "It reads, by their content:\n"
                "  broker, producer and consumer .properties, also within a ConfigMap\n"
                "  Docker Compose, Strimzi and Spring Boot files\n"
                "  OpenMessaging Benchmark workloads and drivers\n"
                "  what kafka-topics, kafka-configs, kafka-consumer-groups and kafka-log-dirs\n"
                "    print when they describe\n"
                "  logs with ProducerConfig, ConsumerConfig or KafkaConfig values\n"
                "  Grafana CSVs of MessagesInPerSec and BytesInPerSec\n\n"
                "Examples:\n"
                "  brokersim import server.properties producer.properties -o shop.cfg\n"
                "  brokersim import compose.yml topics.txt app.log --set rate=20MB/s",
    .min_arguments = 1,
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_OUTPUT | OPTIONS_SETTINGS | OPTIONS_ALL_SETTINGS | OPTIONS_IMPORT,
    .execute = execute,
};
