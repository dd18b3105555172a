/** Part of the first migration, so it never changes once released. */
export const experimentTables = `
  CREATE TABLE experiments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recipe TEXT NOT NULL, -- its data, settings and seed
    result TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;

  -- Whom a result may name, and in which dataset they were then.
  CREATE TABLE experiment_subjects (
    experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    subject_id INTEGER NOT NULL,
    place TEXT NOT NULL,
    PRIMARY KEY (experiment_id, subject_id)
  ) STRICT, WITHOUT ROWID;
`;
