-- Which partitions take the most records after the warm-up, and what share of their topic's?
SELECT entity AS partition, round(avg(produced_records_per_s)) AS records_per_s,
  round(100 * avg(produced_records_per_s) / sum(avg(produced_records_per_s))
    OVER (PARTITION BY rtrim(entity, '0123456789')), 1) AS percent_of_topic
FROM partition_ticks JOIN runs USING (run_id)
WHERE run_id = coalesce(:run, (SELECT max(run_id) FROM runs)) AND time_s > warmup_s
GROUP BY entity ORDER BY records_per_s DESC, entity LIMIT 10;
