-- Which settings differ between :baseline and :run, or between the first run and the last?
WITH sides (a, b) AS (
  SELECT coalesce(:baseline, min(run_id)), coalesce(:run, max(run_id)) FROM runs)
SELECT scope, entity, name, max(value) FILTER (WHERE run_id = a) AS baseline,
  max(value) FILTER (WHERE run_id = b) AS changed
FROM sides JOIN settings ON run_id IN (a, b)
GROUP BY 1, 2, 3 HAVING baseline IS NOT changed ORDER BY 1, 2, 3;
