/** Part of the second migration, so it never changes once released. */
export const reviewTables = `
  -- Faces whose labels an audit doubts.
  CREATE TABLE suspects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    face INTEGER NOT NULL,
    label_id INTEGER NOT NULL, -- the version that was examined
    score REAL NOT NULL,
    finding TEXT NOT NULL,
    dismissed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (frame_id, face)
  ) STRICT;
  CREATE INDEX suspects_in_order ON suspects (score DESC, id);
`;
