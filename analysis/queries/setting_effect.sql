-- How does :metric go with :setting over all runs? Without them, p99 with linger.ms.
SELECT given AS setting, count(*) AS runs, avg(value) AS mean, min(value) AS least,
  max(value) AS most
FROM (SELECT DISTINCT run_id, value AS given FROM settings
      WHERE name = coalesce(:setting, 'linger.ms'))
JOIN summary USING (run_id)
WHERE scope = 'cluster' AND metric = coalesce(:metric, 'produce_latency_p99_ms')
GROUP BY given ORDER BY CAST(given AS REAL), given;
