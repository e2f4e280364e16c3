add_library(models STATIC
  cluster.c preload.c timeline.c
  broker/admission.c broker/broker.c broker/cleaner.c broker/control.c broker/couriers.c
  broker/fetch.c broker/fetch_response.c broker/handler.c broker/produce.c broker/quota.c broker/replica.c
  broker/replica_fetcher.c broker/segments.c broker/socket_server.c broker/stable_offset.c
  consumer/assignor.c consumer/fetcher.c consumer/fleet.c consumer/membership.c consumer/offsets.c
  consumer/poll_loop.c
  controller/controller.c controller/placement.c
  coordinator/coordinator.c coordinator/group_log.c coordinator/membership.c
  coordinator/rebalance.c coordinator/transactions.c
  hardware/costs.c hardware/cpu.c hardware/network.c hardware/pipe.c hardware/runtime.c
  hardware/storage.c
  observer/ledger.c observer/ledger_reads.c observer/ledger_writes.c observer/meter.c
  observer/metrics.c observer/observer.c observer/results.c observer/trend.c
  producer/accumulator.c producer/application.c producer/arrivals.c producer/destination.c
  producer/partitioner.c producer/producer.c producer/rate_curve.c producer/sender.c
  producer/settling.c producer/transactions.c producer/workload.c
  protocol/compression.c protocol/connection.c protocol/hashes.c protocol/record_log.c
  protocol/request.c)
target_link_libraries(models PUBLIC sim PRIVATE PkgConfig::ZLIB)
