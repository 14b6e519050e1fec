-- The site: a row for each entry of each list of a site file, without its members.
CREATE TABLE site_entries (
  -- Also their order, which settles the scheduler's ties.
  id BIGINT PRIMARY KEY,
  -- The list's key in a site file: 'groups'.
  list TEXT NOT NULL,
  name TEXT NOT NULL,
  record TEXT NOT NULL,
  UNIQUE (list, name)
);
CREATE INDEX site_entries_in_order ON site_entries (list, id);

-- This and `grants` repeat what access checks need of `site_entries`.
CREATE TABLE projects (
  id BIGINT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  group_name TEXT NOT NULL,
  parent TEXT NOT NULL,
  -- Of a personal project.
  owner TEXT,
  -- The ids from its root down to itself: '3.17.42'.
  path TEXT NOT NULL
);
CREATE INDEX projects_by_path ON projects (path);
CREATE INDEX projects_by_owner ON projects (owner);

-- An empty project, group or pool stands for any.
CREATE TABLE grants (
  name TEXT PRIMARY KEY,
  user_name TEXT NOT NULL,
  permission TEXT NOT NULL,
  project TEXT NOT NULL,
  group_name TEXT NOT NULL,
  pool TEXT NOT NULL
);
CREATE INDEX grants_by_user ON grants (user_name, permission);

-- A user in a group or a project, or a whole group in a project.
CREATE TABLE members (
  id BIGINT PRIMARY KEY,
  -- 'group_member', 'project_member' or 'project_group'.
  kind TEXT NOT NULL,
  holder TEXT NOT NULL,
  name TEXT NOT NULL,
  -- 1 for a member, 2 for a manager and 3 for an admin.
  level BIGINT NOT NULL,
  UNIQUE (kind, holder, name)
);
CREATE INDEX members_by_name ON members (kind, name, holder, level);
