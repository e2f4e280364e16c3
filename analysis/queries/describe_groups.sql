-- What would `kafka-consumer-groups --describe` print at :time_s, or at the end?
SELECT group_name, topic, partition, current_offset, log_end_offset, lag, consumer_id
FROM consumer_groups
WHERE (run_id, time_s) = (
  SELECT run_id, max(time_s) FROM group_partition_ticks
  WHERE run_id = coalesce(:run, (SELECT max(run_id) FROM runs))
    AND time_s <= coalesce(:time_s, time_s))
ORDER BY 1, 2, 3;
