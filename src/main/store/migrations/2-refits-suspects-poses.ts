import { staleMark } from './1-library.ts';

export const refitsSuspectsAndPoses = `
  -- What a personal model made of a frame that has a predicted label, only boxes or nothing. It is shown in that label's
  -- place, but is no version: it is in no history, an edit's way or an undo's.
  CREATE TABLE refits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    frame_id INTEGER NOT NULL UNIQUE REFERENCES frames ON DELETE CASCADE,
    taught TEXT NOT NULL, -- a digest of the model and its corrections; renamed in version 3
    faces BLOB -- null if nothing could be fitted
  ) STRICT;
  CREATE INDEX refits_by_lessons ON refits (taught) WHERE faces IS NOT NULL;
  CREATE TRIGGER refit_added AFTER INSERT ON refits WHEN new.faces IS NOT NULL BEGIN
    UPDATE frames SET status = 'predicted' WHERE id = new.frame_id AND status != 'predicted';
  END;
  CREATE TRIGGER refit_removed AFTER DELETE ON refits WHEN old.faces IS NOT NULL BEGIN
    UPDATE frames SET status = coalesce((SELECT kind FROM labels WHERE id = label_id), 'unlabelled')
      WHERE id = old.frame_id AND status = 'predicted';
  END;
  CREATE TRIGGER refit_outdated AFTER UPDATE OF label_id, subject_id, bytes, checksum ON frames
    WHEN (new.label_id, new.subject_id, new.bytes, new.checksum) IS NOT (old.label_id, old.subject_id, old.bytes, old.checksum)
  BEGIN
    DELETE FROM refits WHERE frame_id = new.id;
  END;

  CREATE TABLE personal_models (
    model_id INTEGER PRIMARY KEY REFERENCES models ON DELETE CASCADE,
    base_file TEXT, -- what its own file is a difference from
    bytes INTEGER NOT NULL,
    rolled_back INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX models_by_subject ON models (subject_id);

  -- Why a personal model did not learn from a frame that it was offered.
  CREATE TABLE refused_frames (
    model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    reason TEXT NOT NULL,
    PRIMARY KEY (model_id, frame_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX refused_frames_by_frame ON refused_frames (frame_id);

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

  -- Estimated head poses. A dataset's true angles are in its frames' metadata, and never here.
  CREATE TABLE poses (
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    method TEXT NOT NULL,
    job_id INTEGER NOT NULL,
    class TEXT NOT NULL, -- 'none', with the rest null, if no head was found
    yaw REAL,
    pitch REAL,
    roll REAL,
    face BLOB,
    PRIMARY KEY (frame_id, method)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER pose_added AFTER INSERT ON poses BEGIN ${staleMark('new')} END;
  CREATE TRIGGER pose_removed AFTER DELETE ON poses BEGIN ${staleMark('old')} END;
  CREATE TRIGGER pose_outdated AFTER UPDATE OF bytes, checksum ON frames
    WHEN (new.bytes, new.checksum) IS NOT (old.bytes, old.checksum)
  BEGIN
    DELETE FROM poses WHERE frame_id = new.id;
  END;
`;
