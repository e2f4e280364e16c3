add_library(models STATIC
  amendments.c cluster.c preload.c timeline.c timeline_report.c
  broker/admission.c broker/broker.c broker/cleaner.c broker/control.c broker/couriers.c
  broker/disks.c broker/fetch.c broker/fetch_read.c broker/handler.c broker/heartbeats.c
  broker/isr.c broker/lifecycle.c broker/produce.c broker/quota.c broker/replica.c
  broker/replica_fetcher.c broker/roles.c broker/segments.c broker/socket_server.c
  broker/stable_offset.c broker/throttle.c broker/tracing.c broker/windowed_rate.c
  consumer/assignment.c consumer/autoscaler.c consumer/buffer.c consumer/classic_protocol.c
  consumer/consumer_protocol.c consumer/discovery.c consumer/fetcher.c consumer/fleet.c
  consumer/forwarding.c consumer/membership.c consumer/offsets.c consumer/poll_loop.c
  consumer/process.c consumer/processing.c consumer/sources.c
  controller/controller.c controller/elections.c controller/health.c controller/placement.c
  controller/quorum.c controller/reassignment.c controller/sessions.c controller/topics.c
  coordinator/coordinator.c coordinator/epochs.c coordinator/group_log.c coordinator/joins.c
  coordinator/membership.c coordinator/offsets.c coordinator/rebalance.c coordinator/story.c
  coordinator/tenure.c coordinator/transactions.c
  hardware/costs.c hardware/cpu.c hardware/network.c hardware/pipe.c hardware/runtime.c
  hardware/io_queue.c hardware/credit.c hardware/jit.c hardware/storage.c hardware/wire.c
  observer/bill.c observer/catching_up.c observer/credits.c observer/excerpts.c
  observer/journey.c observer/journey_log.c observer/stage_tally.c observer/stages.c
  observer/tracer.c
  observer/ledger.c observer/ledger_branches.c observer/ledger_order.c observer/ledger_owners.c
  observer/ledger_reads.c observer/ledger_writes.c observer/meter.c observer/metrics.c
  observer/observer.c observer/outages.c observer/results.c observer/routes.c observer/trend.c
  operations/audit.c operations/balance.c operations/operations.c operations/reassignment.c operations/rollout.c
  producer/accumulator.c producer/application.c producer/arrivals.c producer/destination.c
  producer/partitioner.c producer/producer.c producer/rate_curve.c producer/relay.c
  producer/routing.c producer/sender.c producer/settling.c producer/transactions.c
  producer/tracing.c producer/workload.c
  protocol/assignor.c protocol/backoff.c protocol/compression.c protocol/connection.c
  protocol/hashes.c protocol/log_branches.c protocol/marker_index.c protocol/offset_ranges.c
  protocol/record_log.c protocol/request.c protocol/sticky_assignor.c protocol/thinning.c)
target_link_libraries(models PUBLIC sim PRIVATE PkgConfig::ZLIB)
