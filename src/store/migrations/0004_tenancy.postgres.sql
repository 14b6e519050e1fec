CREATE EXTENSION IF NOT EXISTS ltree;
ALTER TABLE projects ADD COLUMN tree ltree GENERATED ALWAYS AS (text2ltree(path)) STORED;
CREATE INDEX projects_by_tree ON projects USING gist (tree);
