/** A suspect outlasts edits that leave its fault, so it may be dismissed at a later version than was examined. */
export const annotateChanges = `
  ALTER TABLE suspects ADD COLUMN dismissed_label_id INTEGER;
  UPDATE suspects SET dismissed_label_id = label_id WHERE dismissed;

  -- The suspect that a step of Undo dismissed.
  ALTER TABLE edits ADD COLUMN suspect_id INTEGER REFERENCES suspects ON DELETE CASCADE;
  CREATE INDEX edits_by_suspect ON edits (suspect_id) WHERE suspect_id IS NOT NULL;
`;
