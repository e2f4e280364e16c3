-- How fast does each partition's lag grow after the warm-up, by least squares?
-- One partition far above the rest has a hot key or a slow owner.
SELECT group_name, topic, partition,
  round((avg(time_s * lag) - avg(time_s) * avg(lag)) /
        (avg(time_s * time_s) - avg(time_s) * avg(time_s)), 1) AS lag_records_per_s
FROM consumer_groups JOIN runs USING (run_id)
WHERE run_id = coalesce(:run, (SELECT max(run_id) FROM runs)) AND time_s > warmup_s
GROUP BY 1, 2, 3 ORDER BY lag_records_per_s DESC;
