-- The file systems that are built for jobs. Which disks are taken follows from the live ones.
CREATE TABLE scratch (
  id BIGINT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  phase TEXT NOT NULL,
  pool TEXT NOT NULL,
  -- One of these two is set.
  workload_id BIGINT,
  slurm_job BIGINT,
  counted_by_slurm BIGINT NOT NULL DEFAULT 0,
  -- Empty if no user is linked to a Slurm job's account.
  user_name TEXT NOT NULL,
  -- JSON: the whole record.
  record TEXT NOT NULL
);
CREATE INDEX scratch_by_phase ON scratch (phase, pool, id);
CREATE INDEX scratch_by_workload ON scratch (workload_id);
CREATE INDEX scratch_by_slurm_job ON scratch (slurm_job);
CREATE INDEX scratch_counted_by_slurm ON scratch (counted_by_slurm, phase);
