import { flatPicture } from '../pictures.ts';
import { padded, pointRows, type Files } from './common.ts';

function scientific(rows: number[][]) {
  const field = (value: number) => `   ${value.toExponential(7).replace(/\+(\d)$/, '+0$1')}`;
  return rows.map((row) => `${row.map(field).join('')}\n`).join('');
}

/** Two takes for each subject from S900 on. Only the first has an emotion. Frame n's points are shifted by n. */
export async function ckPlusFiles({ subjects = 2, frames = 3 } = {}) {
  const image = await flatPicture('png');
  const files: Files = {};
  for (let number = 0; number < subjects; number++) {
    for (const take of ['001', '002']) {
      const stem = (frame: number) => `S${900 + number}/${take}/S${900 + number}_${take}_${padded(frame, 8)}`;
      for (let frame = 1; frame <= frames; frame++) {
        files[`cohn-kanade-images/${stem(frame)}.png`] = image;
        files[`Landmarks/${stem(frame)}_landmarks.txt`] = scientific(pointRows(68, frame));
      }
      files[`FACS/${stem(frames)}_facs.txt`] = scientific([
        [6, 0],
        [12, 4],
      ]);
      if (take === '001') files[`Emotion/${stem(frames)}_emotion.txt`] = scientific([[5]]);
    }
  }
  return files;
}
