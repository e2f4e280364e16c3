-- What did the last comparison find beyond noise?
SELECT variant, metric, baseline_mean, variant_mean, change_low, change_high, reading
FROM comparisons
WHERE experiment_id = (SELECT max(experiment_id) FROM comparisons)
  AND reading IN ('better', 'worse', 'higher', 'lower')
ORDER BY variant, metric;
