/** Part of the first migration, so it never changes once released. */
export const schemeTables = `
  -- Every version of the lab's own schemes. Labels, runs and models name them, so none is changed or removed.
  CREATE TABLE schemes (
    id TEXT PRIMARY KEY,
    definition TEXT NOT NULL,
    retired INTEGER NOT NULL DEFAULT 0 -- no longer offered
  ) STRICT;
  CREATE TRIGGER model_brings_scheme AFTER INSERT ON models WHEN new.card ->> '$.ownScheme' IS NOT NULL BEGIN
    INSERT INTO schemes (id, definition) VALUES (new.card ->> '$.ownScheme.id', new.card ->> '$.ownScheme')
      ON CONFLICT DO NOTHING;
  END;
`;
