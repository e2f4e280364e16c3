-- What were the latencies? These are the figures that `run` rounds.
SELECT metric, value, unit
FROM summary JOIN metrics ON name = metric
WHERE run_id = coalesce(:run, (SELECT max(run_id) FROM runs))
  AND scope = 'cluster' AND (metric GLOB 'produce_latency_*' OR metric GLOB 'e2e_latency_*')
ORDER BY metric;
