import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { recordFrame, startRecording } from '../../../../src/main/features/live/recordings.ts';
import { removeSubject } from '../../../../src/main/features/remove/removal.ts';
import { datasetById } from '../../../../src/main/store/datasets.ts';
import { listSubjects } from '../../../../src/main/store/subjects.ts';
import { addFrames, openLibrary } from '../../../support/lab.ts';
import { flatPicture } from '../../../support/pictures.ts';

test('a frame with no face is kept too, and removing the subject deletes the pictures and ends the recording', async () => {
  const library = openLibrary();
  const { datasetId, name } = startRecording(library, {});
  const jpeg = await flatPicture('jpeg');
  const record = () => recordFrame(library, { datasetId, seconds: 0 }, jpeg, { face: undefined, note: '' });
  const { root } = datasetById(library, datasetId);
  await record();
  await record();
  expect(readdirSync(root)).toEqual(['000001.jpg', '000002.jpg']);
  expect(library.values('SELECT status FROM frames')).toEqual(['unlabelled', 'unlabelled']);
  expect(startRecording(library, {}).name).not.toBe(name);

  await removeSubject(library, listSubjects(library, { datasetIds: [datasetId] })[0]!.id);
  await expect(record()).rejects.toThrow('Start a new recording');
  expect(existsSync(root)).toBe(false);
});

test('importing a recording again keeps its frames’ times', async () => {
  const library = openLibrary();
  const { datasetId, name } = startRecording(library, {});
  await recordFrame(library, { datasetId, seconds: 1.5 }, await flatPicture('jpeg'), {
    face: undefined,
    note: '',
  });
  addFrames(library, name, [{ name: '000001.jpg' }], datasetById(library, datasetId).root);
  expect(library.values('SELECT metadata FROM frames')).toEqual(['{"seconds":1.5}']);
});
