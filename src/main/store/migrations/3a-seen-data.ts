/** Earlier experiments name their model and teacher. One that was renamed since is known by its job's report. */
function referById(role: 'model' | 'teacher'): string {
  const name = `(experiments.recipe ->> '$.${role}')`;
  const earlier = 'models.created_at <= experiments.created_at';
  return `UPDATE experiments SET recipe = json_set(recipe, '$.${role}', coalesce(
      (SELECT 'id:' || max(models.id) FROM models JOIN jobs ON jobs.id = job_id
       WHERE ${earlier} AND jobs.result ->> '$.model.name' = ${name}),
      (SELECT 'id:' || max(id) FROM models WHERE ${earlier} AND name = ${name}),
      ${name} || ' (removed)'))
    WHERE ${name} NOT IN ('face68', 'face49', 'eyes14', 'views68', 'aam');`;
}

export const experimentsById = `
  ${referById('model')}
  ${referById('teacher')}
  UPDATE experiments SET recipe = json_set(recipe, '$.datasetIds', json((
    SELECT json_group_array(datasets.id) FROM datasets, json_each(experiments.recipe, '$.data')
    WHERE value IN (name, name || ' (synthetic)'))));
`;

export const seenDataChanges = `
  -- The card's record of what a trained or imported model has seen. A personal model's follows from its base and teacher.
  CREATE TABLE seen_data (
    model_id INTEGER PRIMARY KEY REFERENCES models ON DELETE CASCADE,
    data TEXT NOT NULL
  ) STRICT;

  -- Only frames that some model may have seen are read for their key.
  CREATE TABLE picture_keys (
    frame_id INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
    key TEXT NOT NULL
  ) STRICT;
  CREATE TRIGGER picture_key_outdated AFTER UPDATE OF bytes, checksum ON frames
    WHEN (new.bytes, new.checksum) IS NOT (old.bytes, old.checksum)
  BEGIN
    DELETE FROM picture_keys WHERE frame_id = new.id;
  END;

  -- Frames that were found to show a picture that a model lists, under the name that it has there.
  CREATE TABLE seen_copies (
    picture TEXT NOT NULL,
    frame_id INTEGER NOT NULL REFERENCES picture_keys ON DELETE CASCADE,
    PRIMARY KEY (picture, frame_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX seen_copies_by_frame ON seen_copies (frame_id);

  -- Null for a bundled teacher, and for none. Earlier recipes name theirs; a renamed one is known by its job's report.
  ALTER TABLE models ADD COLUMN teacher_id INTEGER REFERENCES models ON DELETE SET NULL;
  UPDATE models SET teacher_id = coalesce(
    (SELECT max(earlier.id) FROM models AS earlier JOIN jobs ON jobs.id = earlier.job_id
     WHERE earlier.id < models.id AND jobs.result ->> '$.model.name' = models.recipe ->> '$.teacher'),
    (SELECT max(id) FROM models AS earlier WHERE id < models.id AND name = models.recipe ->> '$.teacher'))
  WHERE recipe ->> '$.teacher' IS NOT NULL;

  -- How many frames a run was asked for; null if that is not known.
  ALTER TABLE runs ADD COLUMN total INTEGER;

  ${experimentsById}
`;
