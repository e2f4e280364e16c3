add_library(analysis STATIC
  assumed.c demand.c faults.c format.c loads.c outcome.c placement.c requirements.c schedule.c traffic.c
  calibration/calibration.c calibration/descent.c calibration/fit.c calibration/hardware.c
  calibration/miniature.c calibration/objective.c calibration/predictor.c calibration/sensitivity.c
  calibration/leaps.c calibration/test_plan.c
  advice/advice.c advice/adviser.c advice/explanation.c advice/forecasts.c advice/group_remedies.c
  advice/price.c advice/producer_remedies.c advice/proposals.c advice/replica_remedies.c
  advice/resource_remedies.c advice/stage_remedies.c advice/symptom.c store/explanations.c
  experiments/comparison.c experiments/differences.c experiments/experiment.c
  experiments/runner.c experiments/statistics.c experiments/trials.c
  findings/autoscaler_rules.c findings/backlogs.c findings/blame.c findings/broker_rules.c
  findings/burst_rules.c
  findings/finding.c findings/group_rules.c findings/history.c findings/integrity_rules.c
  findings/load_rules.c findings/membership_rules.c findings/operation_rules.c
  findings/pace_rules.c findings/producer_rules.c findings/quota_rules.c findings/replica_rules.c
  findings/retention_rules.c findings/rules.c findings/standing.c findings/topic_rules.c
  search/axis.c search/campaign.c search/capacity.c search/capacity_probe.c
  search/capacity_reading.c search/screening.c search/surrogate.c search/sweep.c search/tune.c
  search/usual_values.c durability.c store/merge.c
  findings/batching_rules.c findings/connection_rules.c findings/connections.c
  findings/durability_rules.c findings/evidence.c findings/size_rules.c
  store/read.c store/schema.c store/sql.c store/store.c store/write.c)
target_compile_definitions(analysis PUBLIC BROKERSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(analysis PUBLIC reader PRIVATE PkgConfig::SQLITE)
