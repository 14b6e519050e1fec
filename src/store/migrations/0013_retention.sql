CREATE INDEX ended_workloads ON workloads (ended_at, id) WHERE ended_at IS NOT NULL;
CREATE INDEX runs_by_workload ON runs (workload_id);
