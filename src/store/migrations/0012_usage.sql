-- A time in which an attempt held the same on the same terms, or a volume held as much.
CREATE TABLE stretches (
  id BIGINT PRIMARY KEY,
  -- 0 for a volume's.
  workload_id BIGINT NOT NULL,
  attempt BIGINT NOT NULL,
  -- 0 for an attempt's.
  volume_id BIGINT NOT NULL,
  user_name TEXT NOT NULL,
  project TEXT NOT NULL,
  group_name TEXT NOT NULL,
  pool TEXT NOT NULL,
  -- 'guaranteed', 'borrowed', 'spot', 'on_demand' or 'storage'.
  tier TEXT NOT NULL,
  -- These two are in thousandths.
  gpus BIGINT NOT NULL,
  cpus BIGINT NOT NULL,
  mebibytes BIGINT NOT NULL,
  -- Of a GPU-hour, in millionths.
  price BIGINT NOT NULL,
  -- The seconds that its attempt waited, on the first stretch of each.
  waited BIGINT,
  began_at BIGINT NOT NULL,
  ended_at BIGINT
);
CREATE INDEX stretches_by_holder ON stretches (workload_id, volume_id, ended_at);
CREATE INDEX stretches_by_end ON stretches (ended_at);

-- How long each workload's last attempt ran, in the order in which they ended.
CREATE TABLE runs (
  id BIGINT PRIMARY KEY,
  workload_id BIGINT NOT NULL REFERENCES workloads (id),
  seconds BIGINT NOT NULL
);

CREATE TABLE notifications (
  id BIGINT PRIMARY KEY,
  -- NULL for the copy that goes to webhooks.
  user_name TEXT REFERENCES users (name) ON DELETE CASCADE,
  -- What is told only once has one; else it is empty.
  topic TEXT NOT NULL,
  made_at BIGINT NOT NULL,
  is_read BIGINT NOT NULL,
  -- JSON: the whole notification.
  record TEXT NOT NULL
);
CREATE INDEX notifications_by_user ON notifications (user_name, id);
CREATE INDEX notifications_by_topic ON notifications (topic);

CREATE TABLE webhooks (
  name TEXT PRIMARY KEY,
  -- Encrypted, since the address is all that many receivers ask for.
  sealed_url TEXT NOT NULL,
  -- JSON: the rest.
  record TEXT NOT NULL
);

-- What is still to be sent.
CREATE TABLE deliveries (
  notification_id BIGINT NOT NULL REFERENCES notifications (id) ON DELETE CASCADE,
  -- Empty for e-mail.
  webhook TEXT NOT NULL,
  tries BIGINT NOT NULL,
  try_at BIGINT NOT NULL,
  trouble TEXT,
  PRIMARY KEY (webhook, notification_id)
);
CREATE INDEX deliveries_by_notification ON deliveries (notification_id);

CREATE TABLE notification_settings (
  user_name TEXT PRIMARY KEY REFERENCES users (name) ON DELETE CASCADE,
  -- JSON.
  record TEXT NOT NULL
);
