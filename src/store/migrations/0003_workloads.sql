CREATE TABLE workloads (
  id BIGINT PRIMARY KEY,
  name TEXT NOT NULL,
  -- JSON: the command, and what else people gave that the scheduler has no use for.
  job TEXT NOT NULL,
  -- JSON: the scheduler's record. The next four columns repeat parts of it, for filters.
  record TEXT NOT NULL,
  user_name TEXT NOT NULL,
  project TEXT NOT NULL,
  group_name TEXT NOT NULL,
  pool TEXT NOT NULL,
  state TEXT NOT NULL,
  simulated BIGINT NOT NULL,
  ended_at BIGINT
);
CREATE INDEX live_workloads ON workloads (id) WHERE ended_at IS NULL;

-- Apart from `workloads`, because it is large, may hold secrets, and is read only at a start.
CREATE TABLE workload_surroundings (
  workload_id BIGINT PRIMARY KEY REFERENCES workloads (id),
  body TEXT NOT NULL
);

CREATE TABLE attempts (
  workload_id BIGINT NOT NULL REFERENCES workloads (id),
  number BIGINT NOT NULL,
  -- JSON: its size, placement and timeline.
  record TEXT NOT NULL,
  PRIMARY KEY (workload_id, number)
);

CREATE TABLE loans (
  id BIGINT PRIMARY KEY,
  -- JSON: the ledger's line. The other columns repeat parts of it, for filters.
  record TEXT NOT NULL,
  pool TEXT NOT NULL,
  lender TEXT NOT NULL,
  borrower TEXT NOT NULL,
  ended_at BIGINT
);
CREATE INDEX open_loans ON loans (id) WHERE ended_at IS NULL;
