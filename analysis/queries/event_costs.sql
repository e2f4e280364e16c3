-- What did clients feel after each of the scenario's faults and deploys, until the next?
WITH spans AS (
  SELECT run_id, time_s AS from_s, group_concat(kind || ' ' || entity, ', ') AS event,
    lead(time_s, 1, 1e99) OVER (ORDER BY time_s) AS to_s
  FROM events
  WHERE run_id = coalesce(:run, (SELECT max(run_id) FROM runs))
    AND kind IN ('crash', 'stop', 'start', 'pause', 'power_loss', 'isolate', 'reconnect', 'slow',
                 'fail_disk', 'rolling_restart', 'scale', 'reassign', 'rewind')
  GROUP BY time_s)
SELECT from_s, event, max(produce_latency_max_ms) AS slowest_write_ms,
  max(e2e_latency_max_ms) AS slowest_read_ms, max(lag_max_records) AS peak_lag,
  sum(records_failed) AS failed, sum(records_lost) AS lost, sum(records_reprocessed) AS reprocessed
FROM spans s LEFT JOIN cluster_ticks t ON t.run_id = s.run_id AND time_s > from_s AND time_s <= to_s
GROUP BY from_s ORDER BY from_s;
