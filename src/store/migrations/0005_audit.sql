-- Rows are only ever added. Names are plain text, so that they outlive what they name.
CREATE TABLE audit_log (
  id BIGINT PRIMARY KEY,
  made_at BIGINT NOT NULL,
  user_name TEXT NOT NULL,
  address TEXT NOT NULL,
  action TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  -- JSON: the thing before and after.
  old_record TEXT,
  new_record TEXT,
  -- Why, if it was only an attempt.
  refusal TEXT
);
CREATE INDEX audit_by_user ON audit_log (user_name, id);
CREATE INDEX audit_by_name ON audit_log (name, id);
