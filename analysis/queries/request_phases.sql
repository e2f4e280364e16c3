-- Where does a produce request spend its time on each broker, in mean ms?
SELECT entity AS broker,
  max(value) FILTER (WHERE metric = 'produce_request_queue_time_avg_ms') AS request_queue,
  max(value) FILTER (WHERE metric = 'produce_local_time_avg_ms') AS local,
  max(value) FILTER (WHERE metric = 'produce_remote_time_avg_ms') AS remote,
  max(value) FILTER (WHERE metric = 'produce_response_queue_time_avg_ms') AS response_queue,
  max(value) FILTER (WHERE metric = 'produce_response_send_time_avg_ms') AS send,
  max(value) FILTER (WHERE metric = 'produce_total_time_avg_ms') AS total
FROM summary
WHERE run_id = coalesce(:run, (SELECT max(run_id) FROM runs)) AND scope = 'broker'
GROUP BY entity ORDER BY total DESC;
