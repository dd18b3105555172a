/** Part of the first migration, so it never changes once released. */
export const editingTables = `
  -- Each author's undo stack. Undone edits lie on top of it, until they are redone or a new edit is made.
  CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    author TEXT NOT NULL,
    title TEXT NOT NULL,
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE, -- where it was made
    token TEXT, -- of the last request that it took in
    undone INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX edits_by_author ON edits (author, undone, id);
  CREATE INDEX edits_by_frame ON edits (frame_id);

  -- The label versions on either side of an edit.
  CREATE TABLE edit_frames (
    edit_id INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    before_id INTEGER, -- null if the frame had no label
    after_id INTEGER NOT NULL,
    was_changed INTEGER NOT NULL, -- the earlier version was of an earlier picture
    PRIMARY KEY (edit_id, frame_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX edit_frames_by_frame ON edit_frames (frame_id);
`;
