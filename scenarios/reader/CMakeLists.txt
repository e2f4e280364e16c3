add_library(reader STATIC
  list_settings.c offered.c reading.c resolved_text.c scenario.c
  text/csv.c text/files.c text/names.c text/properties_syntax.c text/quantity.c text/rate_csv.c
  text/scenario_syntax.c text/tokens.c text/value.c
  settings/arrivals_type.c settings/broker_feature_names.c settings/broker_names.c
  settings/broker_tables.c settings/client_names.c settings/codec_tables.c
  settings/compaction_tables.c
  settings/consumer_tables.c settings/excuses.c settings/host_tables.c settings/key_type.c
  settings/event_tables.c settings/failure_tables.c settings/group_types.c settings/librdkafka_tables.c
  settings/log_tables.c settings/log_types.c settings/parameters.c settings/producer_tables.c
  settings/quota_tables.c settings/rate_type.c settings/scenario_tables.c settings/sections.c
  settings/system_tables.c settings/transaction_tables.c settings/types.c
  settings/varying_types.c
  settings/hardware_tables.c assemble/bursts.c assemble/presets.c
  presets/machine_table.c presets/machines.c presets/preset.c presets/sources.c presets/volumes.c
  measured/command_line.c measured/dashboard_csv.c measured/dashboard_runs.c measured/jmx_names.c
  measured/measured.c measured/openmessaging.c measured/perf_test_log.c
  measured/perf_test_options.c measured/replay.c
  draft/assign.c draft/bind.c draft/dialect.c draft/draft.c draft/entry.c draft/give.c
  draft/load.c
  assemble/applications.c assemble/event_targets.c assemble/group_protocols.c assemble/growth.c
  assemble/broker_growth.c assemble/controllers.c assemble/plans.c text/plan_json.c
  assemble/pipelines.c assemble/set_events.c
  assemble/assembly.c assemble/brokers.c assemble/clients.c assemble/codecs.c
  assemble/compaction.c assemble/delivery.c
  assemble/events.c assemble/groups.c assemble/librdkafka.c assemble/logs.c
  assemble/measurements.c assemble/measures.c assemble/network.c
  assemble/partitioning.c assemble/past_records.c assemble/perf_test.c assemble/producers.c
  assemble/rates.c assemble/requirements.c assemble/system.c assemble/tls.c assemble/topics.c)
target_link_libraries(reader PUBLIC models PRIVATE compression PkgConfig::JANSSON PkgConfig::LIBCONFIG)
