-- The last id given out for each kind of thing whose rows can go, so that none is used twice.
CREATE TABLE counters (
  name TEXT PRIMARY KEY,
  value BIGINT NOT NULL
);

CREATE TABLE users (
  name TEXT PRIMARY KEY,
  id BIGINT NOT NULL UNIQUE,
  full_name TEXT,
  email TEXT,
  role TEXT NOT NULL,
  source TEXT NOT NULL,
  -- The Unix account that this user's work runs as, if one is linked.
  unix_account TEXT,
  expires_at BIGINT,
  disabled BIGINT NOT NULL DEFAULT 0,
  created_at BIGINT NOT NULL,
  -- When the account closes, until its work has been stopped for that.
  stop_work_at BIGINT,
  -- Argon2id, for a local user.
  password_hash TEXT,
  -- A hash of the directory's lasting name for this person, from their first sign-in.
  subject TEXT UNIQUE
);
CREATE INDEX closing_users ON users (stop_work_at) WHERE stop_work_at IS NOT NULL;

CREATE TABLE tokens (
  id BIGINT PRIMARY KEY,
  -- Of the token's text, which is never stored.
  hash TEXT NOT NULL UNIQUE,
  user_name TEXT NOT NULL REFERENCES users (name) ON DELETE CASCADE,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT
);
CREATE INDEX tokens_of_user ON tokens (user_name, id);

CREATE TABLE invitations (
  user_name TEXT PRIMARY KEY REFERENCES users (name) ON DELETE CASCADE,
  hash TEXT NOT NULL UNIQUE,
  expires_at BIGINT NOT NULL
);

-- An OIDC provider's ID token signs in once.
CREATE TABLE used_id_tokens (
  hash TEXT PRIMARY KEY,
  expires_at BIGINT NOT NULL
);

-- The memberships that a directory gave, which are the only ones that it may take away.
CREATE TABLE directory_members (
  user_name TEXT NOT NULL REFERENCES users (name) ON DELETE CASCADE,
  group_name TEXT NOT NULL,
  PRIMARY KEY (user_name, group_name)
);
