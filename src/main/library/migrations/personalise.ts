/** Part of the third migration. */
export const personaliseChanges = `
  -- Points that a person placed (see pins.ts).
  CREATE TABLE pins (
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    point INTEGER NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    PRIMARY KEY (frame_id, point, x, y)
  ) STRICT, WITHOUT ROWID;

  -- Every edit that has arrived, so that one that is sent again changes nothing.
  CREATE TABLE received_edits (
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    token TEXT NOT NULL,
    label_id INTEGER, -- the version that it became; null if it was set aside
    PRIMARY KEY (frame_id, token)
  ) STRICT, WITHOUT ROWID;
  INSERT OR IGNORE INTO received_edits
    SELECT edit_frames.frame_id, token, after_id FROM edits JOIN edit_frames ON edit_id = id WHERE token IS NOT NULL;
  ALTER TABLE edits DROP COLUMN token;

  -- For a copy that Undo or Redo made, the version that first held the label.
  ALTER TABLE labels ADD COLUMN restores_id INTEGER;
  UPDATE labels SET restores_id = (
    SELECT max(id) FROM labels AS first
    WHERE first.frame_id = labels.frame_id AND first.id < labels.id AND first.action NOT IN ('undo', 'redo')
      AND first.kind = labels.kind AND first.faces = labels.faces)
  WHERE action IN ('undo', 'redo');
`;
