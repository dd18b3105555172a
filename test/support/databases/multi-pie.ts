import { flatPicture } from '../pictures.ts';
import { padded, pointRows, type Files } from './common.ts';
import { mat5 } from './mat-writer.ts';

/** For each subject, session 2, recording 3, from four cameras; all but camera 191 have a label. */
export async function multiPieFiles({ subjects = 2, illuminations = 3 } = {}) {
  const image = await flatPicture('png');
  const labels = {
    '051': pointRows(68),
    '110': pointRows(39),
    '240': pointRows(39).reverse(),
    '191': undefined,
  };
  const files: Files = {};
  for (let number = 1; number <= subjects; number++) {
    const subject = padded(number, 3);
    for (const [camera, pts] of Object.entries(labels)) {
      const shot = `${subject}_02_03_${camera}`;
      const folder = `data/session02/multiview/${subject}/03/${camera.slice(0, 2)}_${camera[2]}`;
      for (let light = 0; light < illuminations; light++)
        files[`${folder}/${shot}_${padded(light, 2)}.png`] = image;
      if (pts) files[`MPie_Labels/labels/${camera}/${shot}_01_lm.mat`] = mat5({ pts }, { compress: true });
    }
  }
  return files;
}
