import { staleMark } from './1-library.ts';

/** Rewrites the condition `pose` of the filters at `path` in a JSON column as a condition on the measure. */
function movePoseConditions(table: string, column: string, path: string): string {
  const pose = (key: string): string => `${column} -> '${path}.pose.${key}'`;
  // json_patch drops the fields that are null.
  return `
    UPDATE ${table} SET ${column} = json_set(json_remove(${column}, '${path}.pose'), '${path}.measures.pose',
      json_object('method', ${pose('method')}, 'fields', json_patch('{}', json_object(
        'yaw', ${pose('yaw')}, 'pitch', ${pose('pitch')}, 'roll', ${pose('roll')}, 'class', ${pose('classes')}))))
    WHERE ${pose('method')} IS NOT NULL;`;
}

export const measureChanges = `
  -- What one method of a measure found in a frame. A dataset's true values are in its frames' metadata.
  CREATE TABLE measurements (
    frame_id INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    measure TEXT NOT NULL,
    method TEXT NOT NULL,
    job_id INTEGER NOT NULL, -- 0 if it came from another library
    all_faces INTEGER NOT NULL, -- 0 if only the main face was looked for
    face_values TEXT NOT NULL, -- a JSON array, with an object of fields for each face
    faces BLOB, -- where those faces are, in the same order
    PRIMARY KEY (frame_id, measure, method)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER measurement_added AFTER INSERT ON measurements BEGIN ${staleMark('new')} END;
  CREATE TRIGGER measurement_removed AFTER DELETE ON measurements BEGIN ${staleMark('old')} END;
  CREATE TRIGGER measurement_outdated AFTER UPDATE OF bytes, checksum ON frames
    WHEN (new.bytes, new.checksum) IS NOT (old.bytes, old.checksum)
  BEGIN
    DELETE FROM measurements WHERE frame_id = new.id;
  END;

  INSERT INTO measurements SELECT frame_id, 'pose', method, job_id, 0,
    iif(class = 'none', '[]', json_array(json_object('yaw', yaw, 'pitch', pitch, 'roll', roll, 'class', class))), face
  FROM poses;
  DROP TRIGGER pose_outdated;
  DROP TABLE poses;

  UPDATE jobs SET kind = replace(kind, 'pose', 'measure'),
    request = json_set(request, '$.measure', 'pose', '$.faces', 'largest')
  WHERE kind IN ('pose', 'poseExport');
  ${movePoseConditions('saved_filters', 'filter', '$')}
  ${movePoseConditions('jobs', 'request', '$.filter')}
  ${['models', 'runs', 'experiments'].map((table) => movePoseConditions(table, 'recipe', '$.filter')).join('')}
`;
