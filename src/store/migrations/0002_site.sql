-- What there is only one of, as JSON: the applied site, and the scheduler's memory.
CREATE TABLE documents (
  name TEXT PRIMARY KEY,
  body TEXT NOT NULL
);

-- A group's number picks the Unix user id of its work, so no row is ever removed.
CREATE TABLE group_numbers (
  name TEXT PRIMARY KEY,
  number BIGINT NOT NULL UNIQUE
);
