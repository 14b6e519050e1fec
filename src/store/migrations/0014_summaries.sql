-- Copies from `record`, so that a long list need not read that. Null where it was saved before.
ALTER TABLE workloads ADD COLUMN standing TEXT;
ALTER TABLE workloads ADD COLUMN workers BIGINT;
ALTER TABLE workloads ADD COLUMN gpus BIGINT;
ALTER TABLE workloads ADD COLUMN evictions BIGINT;
ALTER TABLE workloads ADD COLUMN submitted_at BIGINT;
