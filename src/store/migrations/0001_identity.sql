CREATE TABLE users (
  name TEXT PRIMARY KEY,
  role TEXT NOT NULL,
  -- The Unix account that this user's work runs as, if one is linked.
  unix_account TEXT,
  created_at BIGINT NOT NULL
);

CREATE TABLE tokens (
  -- Of the token's text, which is never stored.
  hash TEXT PRIMARY KEY,
  user_name TEXT NOT NULL REFERENCES users (name),
  created_at BIGINT NOT NULL
);
