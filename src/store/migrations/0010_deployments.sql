CREATE TABLE configs (
  id BIGINT PRIMARY KEY,
  project TEXT NOT NULL REFERENCES projects (name) ON DELETE CASCADE,
  name TEXT NOT NULL,
  -- JSON: the whole config, with its history.
  record TEXT NOT NULL,
  UNIQUE (project, name)
);

-- A text never changes, and is stored once however often the history names it.
CREATE TABLE config_texts (
  config_id BIGINT NOT NULL REFERENCES configs (id) ON DELETE CASCADE,
  -- Its SHA-256, in hexadecimal.
  version TEXT NOT NULL,
  -- Encrypted, since it may hold Secrets.
  sealed TEXT NOT NULL,
  PRIMARY KEY (config_id, version)
);

CREATE TABLE claims (
  id BIGINT PRIMARY KEY,
  project TEXT NOT NULL REFERENCES projects (name) ON DELETE CASCADE,
  name TEXT NOT NULL,
  -- JSON: the whole claim.
  record TEXT NOT NULL,
  UNIQUE (project, name)
);

CREATE TABLE deployments (
  id BIGINT PRIMARY KEY,
  project TEXT NOT NULL,
  name TEXT NOT NULL,
  user_name TEXT NOT NULL,
  -- JSON: the whole deployment.
  record TEXT NOT NULL,
  UNIQUE (project, name)
);

-- The workloads that stand for deployments' pods and claims, until their ends have been heeded.
CREATE TABLE admissions (
  workload_id BIGINT PRIMARY KEY REFERENCES workloads (id),
  -- JSON: what it stands for.
  record TEXT NOT NULL
);
