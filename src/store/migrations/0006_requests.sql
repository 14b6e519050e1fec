-- Names are plain text, so that a request outlives what it names.
CREATE TABLE requests (
  id BIGINT PRIMARY KEY,
  -- JSON: the whole request. The next four columns repeat parts of it, for filters.
  record TEXT NOT NULL,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  user_name TEXT NOT NULL,
  group_name TEXT NOT NULL,
  -- Counts from 1 in the order in which they were closed; 0 while pending.
  closed BIGINT NOT NULL
);
CREATE INDEX requests_by_group ON requests (group_name, closed);
CREATE INDEX requests_by_user ON requests (user_name, state);
