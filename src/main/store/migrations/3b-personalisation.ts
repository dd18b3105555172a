/** The scope that the frame `row` belongs to. */
function scopeOf(row: string): string {
  return `(subject_scopes.subject_id = ${row}.subject_id OR ${row}.subject_id IS NULL
    AND subject_scopes.dataset_id = ${row}.dataset_id AND subject_scopes.sequence = ${row}.sequence)`;
}

/** The shift leaves a number that JavaScript holds exactly. */
const MARK_PENDING = 'UPDATE subject_scopes SET pending = random() >> 12';

function withdrawCorrection(frameId: string): string {
  return `DELETE FROM refit_plans WHERE digest IN (SELECT plan FROM refit_corrections WHERE frame_id = ${frameId});`;
}

function exclusionTriggers(event: 'INSERT' | 'UPDATE' | 'DELETE'): string {
  const row = event === 'DELETE' ? 'old' : 'new';
  const name = `exclusion_${event.toLowerCase()}`;
  return `
  CREATE TRIGGER frame_${name} AFTER ${event} ON frame_marks WHEN ${row}.key = 'excluded' BEGIN
    ${withdrawCorrection(`${row}.frame_id`)}
    ${MARK_PENDING} WHERE id IN (
      SELECT subject_scopes.id FROM frames JOIN subject_scopes ON ${scopeOf('frames')} WHERE frames.id = ${row}.frame_id);
  END;
  CREATE TRIGGER subject_${name} AFTER ${event} ON subject_marks WHEN ${row}.key = 'excluded' BEGIN
    DELETE FROM refit_plans WHERE scope_id IN (SELECT id FROM subject_scopes WHERE subject_id = ${row}.subject_id);
    ${MARK_PENDING} WHERE subject_id = ${row}.subject_id;
  END;`;
}

const refitTables = `
  ALTER TABLE library ADD COLUMN learning INTEGER NOT NULL DEFAULT 1;

  -- The subjects, and the sequences without one, whose refits follow their labels (see features/personalise).
  CREATE TABLE subject_scopes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject_id INTEGER UNIQUE REFERENCES subjects ON DELETE CASCADE,
    dataset_id INTEGER REFERENCES datasets ON DELETE CASCADE,
    sequence TEXT,
    model TEXT, -- the base, as a request refers to it
    model_id INTEGER REFERENCES models ON DELETE CASCADE, -- null for a bundled one
    pending INTEGER, -- null while its refits are up to date; new with each change
    UNIQUE (dataset_id, sequence)
  ) STRICT;
  CREATE INDEX pending_scopes ON subject_scopes (pending) WHERE pending IS NOT NULL;

  -- A base model and the corrections that it learnt from. Its refits last only while all of those hold.
  CREATE TABLE refit_plans (
    digest TEXT PRIMARY KEY,
    scope_id INTEGER NOT NULL REFERENCES subject_scopes ON DELETE CASCADE
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX refit_plans_by_scope ON refit_plans (scope_id);
  CREATE TABLE refit_corrections (
    plan TEXT NOT NULL REFERENCES refit_plans ON DELETE CASCADE,
    frame_id INTEGER NOT NULL,
    label_id INTEGER NOT NULL,
    PRIMARY KEY (plan, frame_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX refit_corrections_by_frame ON refit_corrections (frame_id);
  ALTER TABLE refits RENAME COLUMN taught TO plan;
  CREATE INDEX refits_by_plan ON refits (plan);

  -- The corrections that a model kept from Annotate has learnt.
  CREATE TABLE kept_corrections (
    model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    faces_digest TEXT NOT NULL,
    PRIMARY KEY (model_id, frame_id, faces_digest)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX kept_corrections_by_frame ON kept_corrections (frame_id);

  -- Earlier refits name no base model and no corrections, so they are taken to rest on all of their scope's.
  INSERT INTO subject_scopes (subject_id, dataset_id, sequence, pending)
    SELECT DISTINCT subject_id, iif(subject_id IS NULL, dataset_id, NULL), iif(subject_id IS NULL, sequence, NULL), 1
    FROM refits JOIN frames ON frames.id = frame_id;
  INSERT OR IGNORE INTO refit_plans SELECT plan, subject_scopes.id
    FROM refits JOIN frames ON frames.id = frame_id JOIN subject_scopes ON ${scopeOf('frames')};
  INSERT INTO refit_corrections SELECT refit_plans.digest, frames.id, label_id
    FROM frames CROSS JOIN subject_scopes ON ${scopeOf('frames')} JOIN refit_plans ON scope_id = subject_scopes.id
    WHERE status IN ('corrected', 'approved') AND labelled;
`;

/** They run in the transaction of any change, so no process can leave a withdrawn correction's refits behind. */
const refitTriggers = `
  CREATE TRIGGER refit_plan_removed AFTER DELETE ON refit_plans BEGIN
    DELETE FROM refits WHERE plan = old.digest;
  END;
  CREATE TRIGGER scope_frame_added AFTER INSERT ON frames BEGIN ${MARK_PENDING} WHERE ${scopeOf('new')}; END;
  CREATE TRIGGER scope_frame_removed AFTER DELETE ON frames BEGIN
    ${withdrawCorrection('old.id')}
    ${MARK_PENDING} WHERE ${scopeOf('old')};
    -- A clip that was given to a subject may bear that person's name.
    DELETE FROM subject_scopes WHERE old.subject_id IS NOT NULL AND dataset_id = old.dataset_id AND sequence = old.sequence;
  END;
  CREATE TRIGGER scope_frame_changed
    AFTER UPDATE OF label_id, subject_id, sequence, changed, bytes, checksum, missing, fault ON frames
    WHEN (new.label_id, new.subject_id, new.sequence, new.changed, new.bytes, new.checksum)
      IS NOT (old.label_id, old.subject_id, old.sequence, old.changed, old.bytes, old.checksum)
      OR old.missing > new.missing OR old.fault IS NOT NULL AND new.fault IS NULL
  BEGIN
    -- Approving a correction as it stands does not withdraw it.
    DELETE FROM refit_plans WHERE digest IN (
      SELECT plan FROM refit_corrections JOIN labels AS learnt ON learnt.id = refit_corrections.label_id
      WHERE refit_corrections.frame_id = new.id AND (
        new.changed OR (new.subject_id, new.sequence) IS NOT (old.subject_id, old.sequence) OR NOT EXISTS (
          SELECT 1 FROM labels WHERE id = new.label_id AND faces = learnt.faces AND kind IN (learnt.kind, 'approved'))));
    DELETE FROM refits WHERE frame_id = new.id AND new.sequence IS NOT old.sequence;
    ${MARK_PENDING} WHERE ${scopeOf('old')};
    ${MARK_PENDING} WHERE ${scopeOf('new')};
  END;
  ${(['INSERT', 'UPDATE', 'DELETE'] as const).map(exclusionTriggers).join('')}
  CREATE TRIGGER base_model_removed AFTER UPDATE OF file ON models WHEN new.file IS NULL BEGIN
    DELETE FROM subject_scopes WHERE model_id = new.id;
  END;
  CREATE TRIGGER base_model_rolled_back AFTER UPDATE OF rolled_back ON personal_models
    WHEN new.rolled_back > old.rolled_back
  BEGIN
    DELETE FROM subject_scopes WHERE model_id = new.model_id;
  END;
`;

export const personalisationChanges = `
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
  ${refitTables} ${refitTriggers}
`;
