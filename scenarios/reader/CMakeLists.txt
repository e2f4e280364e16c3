add_library(reader STATIC
  list_settings.c reading.c resolved_text.c scenario.c
  text/files.c text/names.c text/properties_syntax.c text/quantity.c text/scenario_syntax.c
  text/tokens.c text/value.c
  settings/broker_feature_names.c settings/broker_names.c settings/broker_tables.c
  settings/client_names.c settings/consumer_tables.c settings/excuses.c settings/host_tables.c
  settings/producer_tables.c settings/scenario_tables.c settings/sections.c
  settings/traffic_types.c settings/types.c
  draft/assign.c draft/bind.c draft/draft.c draft/entry.c draft/give.c draft/load.c
  assemble/assembly.c assemble/brokers.c assemble/clients.c assemble/events.c assemble/groups.c
  assemble/network.c assemble/producers.c assemble/requirements.c assemble/topics.c)
target_link_libraries(reader PUBLIC models PRIVATE PkgConfig::LIBCONFIG)
