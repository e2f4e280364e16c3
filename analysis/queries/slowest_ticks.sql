-- When were writes slowest, and what had happened last before that?
SELECT time_s, produce_latency_p99_ms AS p99_ms,
  (SELECT kind || ' ' || entity || ' at ' || round(e.time_s, 1) || ' s' FROM events e
   WHERE e.run_id = t.run_id AND e.time_s <= t.time_s
   ORDER BY e.time_s DESC, e.rowid LIMIT 1) AS after
FROM cluster_ticks t JOIN runs USING (run_id)
WHERE run_id = coalesce(:run, (SELECT max(run_id) FROM runs))
  AND time_s > warmup_s AND p99_ms NOTNULL
ORDER BY p99_ms DESC, time_s LIMIT 5;
