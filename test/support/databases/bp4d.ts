import { zipSync } from 'fflate';
import { flatPicture } from '../pictures.ts';
import { padded, pointRows, under, type Files } from './common.ts';
import { mat5, mat73, type MatInput } from './mat-writer.ts';

const [cos, sin] = [Math.cos(Math.PI / 6), Math.sin(Math.PI / 6)];

/** Label n's points are shifted by n, and label 2 is empty. */
function fit(frames: number, plus: boolean): MatInput {
  const structs = Array.from({ length: frames }, (_, i): Record<string, MatInput> => {
    const lost = i === 1;
    const points = lost ? [] : pointRows(49, i + 1);
    if (plus)
      return { frame: [[i + 1]], pts_2d: points, headPose: lost ? [] : [[0, -Math.PI / 9, Math.PI / 36]] };
    return {
      pred: points,
      pose: lost
        ? []
        : {
            structs: [
              {
                rot: [
                  [cos, 0, sin],
                  [0, 1, 0],
                  [-sin, 0, cos],
                ],
              },
            ],
          },
    };
  });
  return { structs };
}

/** Task 1 of each subject. Action units are coded for labels 3 and 4. `plus` gives BP4D+. */
export async function bp4dFiles({
  plus = false,
  zipped = false,
  subjects = ['F001', 'M002'],
  frames = 4,
} = {}) {
  const image = await flatPicture('jpeg');
  const features = plus
    ? mat5({ fit: fit(frames, true) }, { compress: true })
    : await mat73({ fit: fit(frames, false) });
  const sequences = plus ? '2D+3D' : 'Sequences(2D+3D)';
  const files: Files = {};
  for (const subject of subjects) {
    const clip: Record<string, Uint8Array> = {};
    for (let label = 1; label <= frames; label++) {
      const stem = `${subject}/T1/${plus ? padded(label - 1, 4) : padded(label, 3)}`;
      clip[`${stem}.jpg`] = image;
      clip[`${stem}.obj`] = Buffer.from('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
    }
    Object.assign(files, under(sequences, zipped ? { [`${subject}.zip`]: zipSync(clip) } : clip));
    files[`2DFeatures/${subject}_T1.mat`] = features;
    files[`AUCoding/AU_OCC/${subject}_T1.csv`] = '0,1,2,12,99\n3,0,9,1,0\n4,1,9,1,1\n';
    if (plus)
      files[`3DFeatures/${subject}_T1.mat`] = mat5({ stereo: { structs: [{ pts_3d: [[0, 0, 0]] }] } });
  }
  return files;
}
