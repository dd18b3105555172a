/** Part of the third migration. */
export const modelsChanges = `
  -- The card's record of what a trained or imported model has seen. A personal model's follows from its base and teacher.
  CREATE TABLE seen_data (
    model_id INTEGER PRIMARY KEY REFERENCES models ON DELETE CASCADE,
    data TEXT NOT NULL
  ) STRICT;

  -- What models call a frame's picture. Only frames that some model may have seen are read for it.
  CREATE TABLE picture_digests (
    frame_id INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
    digest TEXT NOT NULL
  ) STRICT;
  CREATE INDEX picture_digests_by_digest ON picture_digests (digest);
  CREATE TRIGGER picture_digest_outdated AFTER UPDATE OF bytes, checksum ON frames
    WHEN (new.bytes, new.checksum) IS NOT (old.bytes, old.checksum)
  BEGIN
    DELETE FROM picture_digests WHERE frame_id = new.id;
  END;

  -- Null for a bundled teacher, and for none. Earlier recipes name theirs; a renamed one is known by its job's report.
  ALTER TABLE models ADD COLUMN teacher_id INTEGER REFERENCES models ON DELETE SET NULL;
  UPDATE models SET teacher_id = coalesce(
    (SELECT max(earlier.id) FROM models AS earlier JOIN jobs ON jobs.id = earlier.job_id
     WHERE earlier.id < models.id AND jobs.result ->> '$.model.name' = models.recipe ->> '$.teacher'),
    (SELECT max(id) FROM models AS earlier WHERE id < models.id AND name = models.recipe ->> '$.teacher'))
  WHERE recipe ->> '$.teacher' IS NOT NULL;

  -- How many frames a run was asked for; null if that is not known.
  ALTER TABLE runs ADD COLUMN total INTEGER;
`;
