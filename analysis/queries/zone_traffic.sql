-- Who sends how many MB/s from each zone to each other?
SELECT entity AS route,
  max(value) FILTER (WHERE metric = 'producers_bytes_per_s') / 1e6 AS producers,
  max(value) FILTER (WHERE metric = 'consumers_bytes_per_s') / 1e6 AS consumers,
  max(value) FILTER (WHERE metric = 'brokers_bytes_per_s') / 1e6 AS brokers
FROM summary
WHERE run_id = coalesce(:run, (SELECT max(run_id) FROM runs)) AND scope = 'route'
GROUP BY entity ORDER BY entity;
