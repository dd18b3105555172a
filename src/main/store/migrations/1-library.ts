/** Frames are packed for filtering in blocks of this many positions (see frame-columns.ts). */
export const BLOCK_SIZE = 1024;

function staleFrame(row: 'old' | 'new'): string {
  return `INSERT INTO stale_blocks VALUES (${row}.dataset_id, ${row}.position / ${BLOCK_SIZE})
    ON CONFLICT DO NOTHING;`;
}

export function staleMark(row: 'old' | 'new'): string {
  return `INSERT INTO stale_blocks SELECT dataset_id, position / ${BLOCK_SIZE} FROM frames
    WHERE id = ${row}.frame_id ON CONFLICT DO NOTHING;`;
}

export const libraryTables = `
  CREATE TABLE library (revision INTEGER NOT NULL) STRICT;
  INSERT INTO library VALUES (0);

  CREATE TABLE datasets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    root TEXT NOT NULL,
    source TEXT NOT NULL, -- what was imported, relative to root
    options TEXT NOT NULL,
    layouts TEXT NOT NULL DEFAULT '[]',
    terms TEXT,
    synthetic INTEGER NOT NULL DEFAULT 0,
    imported_at INTEGER -- null until an import has run to its end
  ) STRICT;

  CREATE TABLE skipped_files (
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    file TEXT NOT NULL,
    reason TEXT NOT NULL
  ) STRICT;
  CREATE INDEX skipped_files_by_dataset ON skipped_files (dataset_id);

  -- Merged and removed subjects keep their rows, which tell a later import what became of the name.
  CREATE TABLE subjects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset_id INTEGER REFERENCES datasets ON DELETE SET NULL,
    name TEXT NOT NULL,
    merged_into INTEGER REFERENCES subjects,
    removed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (dataset_id, name)
  ) STRICT;

  CREATE TABLE frames (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    video_frame INTEGER NOT NULL, -- -1 for a still
    entry TEXT NOT NULL, -- '' outside an archive
    subject_id INTEGER REFERENCES subjects,
    reassigned INTEGER NOT NULL DEFAULT 0,
    sequence TEXT,
    metadata TEXT,
    bytes INTEGER NOT NULL,
    modified_ms REAL NOT NULL,
    checksum INTEGER, -- CRC-32 of the file's sampled spans
    labelled_checksum INTEGER, -- while changed, the checksum of the file that was labelled
    label_id INTEGER, -- the current version, which the next two columns describe
    status TEXT NOT NULL DEFAULT 'unlabelled',
    labelled INTEGER NOT NULL DEFAULT 0,
    changed INTEGER NOT NULL DEFAULT 0,
    missing INTEGER NOT NULL DEFAULT 0,
    fault TEXT,
    digest TEXT,
    perceptual_hash BLOB,
    UNIQUE (dataset_id, name, video_frame, entry)
  ) STRICT;
  CREATE INDEX frames_in_order ON frames (dataset_id, position);
  CREATE INDEX frames_by_subject ON frames (subject_id);
  CREATE INDEX broken_frames ON frames (dataset_id) WHERE fault IS NOT NULL;

  CREATE TABLE removed_frames (
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    name TEXT NOT NULL,
    video_frame INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (dataset_id, name, video_frame, entry)
  ) STRICT, WITHOUT ROWID;

  -- Every version of every frame's faces. Rows are added, never changed.
  CREATE TABLE labels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    previous_id INTEGER, -- the version that was current before it
    uid TEXT, -- the same in every library that holds the version; null unless a person made it
    kind TEXT NOT NULL,
    action TEXT NOT NULL,
    note TEXT,
    author TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    faces BLOB NOT NULL
  ) STRICT;
  CREATE INDEX labels_by_frame ON labels (frame_id);
  CREATE UNIQUE INDEX labels_by_uid ON labels (frame_id, uid) WHERE uid IS NOT NULL;

  -- A version that took another's place, besides the one before it: the result of a merge or a conflict.
  CREATE TABLE superseded (
    label_id INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
    earlier_id INTEGER NOT NULL,
    PRIMARY KEY (label_id, earlier_id)
  ) STRICT, WITHOUT ROWID;

  -- A colleague's version that disagrees with its frame's current one.
  CREATE TABLE conflicts (label_id INTEGER PRIMARY KEY REFERENCES labels ON DELETE CASCADE) STRICT;

  -- A key is 'tag:NAME', 'group:NAME', 'split' or 'excluded'.
  CREATE TABLE frame_marks (
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (frame_id, key)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE subject_marks (
    subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (subject_id, key)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE saved_filters (name TEXT PRIMARY KEY, filter TEXT NOT NULL) STRICT;

  CREATE TABLE duplicates (
    frame_id INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
    group_id INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX duplicates_by_group ON duplicates (group_id);

  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    request TEXT NOT NULL,
    state TEXT NOT NULL,
    cancel_asked INTEGER NOT NULL DEFAULT 0,
    progress TEXT,
    result TEXT,
    error TEXT,
    created_at INTEGER NOT NULL,
    started_at INTEGER,
    ended_at INTEGER
  ) STRICT;
  CREATE INDEX jobs_by_state ON jobs (state);

  -- A removed model keeps its row without a file: its runs and descendants still ask what it learnt from.
  CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    file TEXT,
    card TEXT NOT NULL,
    recipe TEXT NOT NULL,
    base_id INTEGER REFERENCES models ON DELETE CASCADE,
    subject_id INTEGER REFERENCES subjects,
    job_id INTEGER,
    author TEXT NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX models_by_name ON models (name) WHERE file IS NOT NULL;

  -- What a generic model was trained on, or a personal one adapted on.
  CREATE TABLE model_frames (
    model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    PRIMARY KEY (model_id, frame_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX model_frames_by_frame ON model_frames (frame_id);

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    model TEXT NOT NULL,
    model_id INTEGER REFERENCES models, -- null for a bundled model
    scheme TEXT NOT NULL,
    recipe TEXT NOT NULL,
    frames INTEGER NOT NULL DEFAULT 0,
    found INTEGER NOT NULL DEFAULT 0,
    complete INTEGER NOT NULL DEFAULT 0,
    job_id INTEGER,
    author TEXT NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE run_frames (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    found INTEGER NOT NULL,
    confidence REAL, -- of the largest face
    adapted_on INTEGER NOT NULL,
    faces BLOB NOT NULL,
    UNIQUE (run_id, frame_id)
  ) STRICT;
  CREATE INDEX run_frames_by_frame ON run_frames (frame_id);
  CREATE TRIGGER run_frame_added AFTER INSERT ON run_frames BEGIN
    UPDATE runs SET frames = frames + 1, found = found + new.found WHERE id = new.run_id;
    INSERT INTO stale_scores VALUES (new.run_id, new.frame_id) ON CONFLICT DO NOTHING;
  END;
  CREATE TRIGGER run_frame_removed AFTER DELETE ON run_frames BEGIN
    UPDATE runs SET frames = frames - 1, found = found - old.found WHERE id = old.run_id;
    INSERT INTO stale_scores VALUES (old.run_id, old.frame_id) ON CONFLICT DO NOTHING;
  END;

  -- Derived from run_frames and labels (see run-scores.ts).
  CREATE TABLE run_scores (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    measure TEXT NOT NULL,
    chunk INTEGER NOT NULL,
    packed BLOB NOT NULL,
    UNIQUE (run_id, measure, chunk)
  ) STRICT;
  CREATE TABLE stale_scores (
    run_id INTEGER NOT NULL,
    frame_id INTEGER NOT NULL,
    PRIMARY KEY (run_id, frame_id)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER label_replaced AFTER UPDATE OF label_id, changed ON frames BEGIN
    INSERT INTO stale_scores SELECT run_id, frame_id FROM run_frames WHERE frame_id = new.id ON CONFLICT DO NOTHING;
  END;

  -- Derived from frames and frame_marks. The triggers note which blocks a transaction must pack again.
  CREATE TABLE frame_columns (
    name TEXT NOT NULL,
    dataset_id INTEGER NOT NULL,
    block INTEGER NOT NULL,
    size INTEGER NOT NULL,
    packed BLOB NOT NULL,
    UNIQUE (name, dataset_id, block)
  ) STRICT;
  CREATE INDEX frame_columns_by_block ON frame_columns (dataset_id, block, name, size);
  CREATE TABLE stale_blocks (
    dataset_id INTEGER NOT NULL,
    block INTEGER NOT NULL,
    PRIMARY KEY (dataset_id, block)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER frame_added AFTER INSERT ON frames BEGIN ${staleFrame('new')} END;
  CREATE TRIGGER frame_removed AFTER DELETE ON frames BEGIN ${staleFrame('old')} END;
  CREATE TRIGGER frame_changed
    AFTER UPDATE OF position, subject_id, sequence, metadata, status, labelled, changed, missing, fault
    ON frames BEGIN ${staleFrame('old')} ${staleFrame('new')} END;
  CREATE TRIGGER mark_added AFTER INSERT ON frame_marks BEGIN ${staleMark('new')} END;
  CREATE TRIGGER mark_changed AFTER UPDATE ON frame_marks BEGIN ${staleMark('new')} END;
  CREATE TRIGGER mark_removed AFTER DELETE ON frame_marks BEGIN ${staleMark('old')} END;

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

  CREATE TABLE experiments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recipe TEXT NOT NULL, -- its data, settings and seed
    result TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;

  -- Whom a result may name, and in which dataset they were then.
  CREATE TABLE experiment_subjects (
    experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    subject_id INTEGER NOT NULL,
    place TEXT NOT NULL,
    PRIMARY KEY (experiment_id, subject_id)
  ) STRICT, WITHOUT ROWID;
`;
