/** Part of the second migration, so it never changes once released. `staleBlock` notes the block of a row's frame. */
export function poseTables(staleBlock: (row: 'old' | 'new') => string): string {
  return `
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
  CREATE TRIGGER pose_added AFTER INSERT ON poses BEGIN ${staleBlock('new')} END;
  CREATE TRIGGER pose_removed AFTER DELETE ON poses BEGIN ${staleBlock('old')} END;
  CREATE TRIGGER pose_outdated AFTER UPDATE OF bytes, checksum ON frames
    WHEN (new.bytes, new.checksum) IS NOT (old.bytes, old.checksum)
  BEGIN
    DELETE FROM poses WHERE frame_id = new.id;
  END;
`;
}
