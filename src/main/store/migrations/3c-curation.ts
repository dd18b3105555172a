export const curationChanges = `
  -- Read together with the frame's digest, and of use only while it has one.
  CREATE TABLE frame_miniatures (
    frame_id INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
    cells BLOB -- null for a blank picture
  ) STRICT;

  UPDATE frames SET fault = NULL, missing = 1 WHERE fault LIKE '%the file is missing.';

  -- Frames whose file had gone could share their positions with others, which mixed two videos' frames.
  UPDATE frames SET position = place FROM (
    SELECT id AS moved, row_number() OVER (PARTITION BY dataset_id ORDER BY first, name, position, id) - 1 AS place
    FROM (
      SELECT id, dataset_id, name, position, min(position) OVER (PARTITION BY dataset_id, name) AS first FROM frames
      WHERE dataset_id IN (SELECT dataset_id FROM frames GROUP BY dataset_id, position HAVING count(*) > 1)
    )
  ) WHERE id = moved AND position != place;

  -- Set on versions that were made elsewhere while this library changed the scheme too: the id of the newest of them.
  ALTER TABLE schemes ADD COLUMN conflict TEXT;
  CREATE VIEW scheme_versions AS
    SELECT rowid AS arrival, *, definition ->> '$.family' AS family, definition ->> '$.version' AS version FROM schemes;
  UPDATE schemes SET conflict = id WHERE id IN (
    SELECT id FROM scheme_versions AS theirs
    WHERE version = (SELECT max(version) FROM scheme_versions WHERE family = theirs.family)
      AND arrival > (SELECT min(arrival) FROM scheme_versions WHERE family = theirs.family AND version = theirs.version)
  );

  -- A model file holds one version and not those before it, so only a first version is known to be its ancestor.
  DROP TRIGGER IF EXISTS model_brings_scheme;
  CREATE TRIGGER model_brings_scheme AFTER INSERT ON models WHEN new.card ->> '$.ownScheme' IS NOT NULL BEGIN
    INSERT INTO schemes (id, definition, conflict)
      SELECT new.card ->> '$.ownScheme.id', new.card ->> '$.ownScheme', iif(count(*), new.card ->> '$.ownScheme.id', NULL)
      FROM scheme_versions
      WHERE family = new.card ->> '$.ownScheme.family' AND version BETWEEN 2 AND new.card ->> '$.ownScheme.version'
      ON CONFLICT DO NOTHING;
  END;

  -- A suspect outlasts edits that leave its fault, so it may be dismissed at a later version than was examined.
  ALTER TABLE suspects ADD COLUMN dismissed_label_id INTEGER;
  UPDATE suspects SET dismissed_label_id = label_id WHERE dismissed;

  -- The suspect that a step of Undo dismissed.
  ALTER TABLE edits ADD COLUMN suspect_id INTEGER REFERENCES suspects ON DELETE CASCADE;
  CREATE INDEX edits_by_suspect ON edits (suspect_id) WHERE suspect_id IS NOT NULL;
`;
