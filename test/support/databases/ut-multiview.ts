import { zipSync } from 'fflate';
import { flatPicture } from '../pictures.ts';
import { padded, type Files } from './common.ts';

const numpy = (rows: number[][]) =>
  `[${rows.map((row) => `[ ${row.map((value) => `${value}.`).join('  ')}]`).join('\n ')}]\n`;
const identity = numpy([
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
]);

/** Camera 0 looks along z from the origin; camera 1 looks along x from (-500, 0, 500). */
const cameras = [
  '1000 0 640 0\n0 1000 512 0\n0 0 1 0\n',
  '640 0 -1000 820000\n512 1000 0 256000\n1 0 0 500\n',
];

/** The head is 500 mm from camera 0, and the corners of its second eye are listed outer first. */
export async function utMultiviewFiles({ subjects = 2, samples = 2 } = {}) {
  const image = await flatPicture('jpeg');
  const crops = {
    '10.png': await flatPicture('png', 10, 60, 36),
    '02.png': await flatPicture('png', 20, 60, 36),
  };
  const points = numpy([
    [-45, 0, 500],
    [-15, 0, 500],
    [45, 0, 500],
    [15, 0, 500],
    [-25, 70, 500],
    [25, 70, 500],
  ]);
  const files: Files = {};
  for (let number = 0; number < subjects; number++) {
    const subject = `s${padded(number, 2)}`;
    let targets = 'id,x,y\n';
    for (let sample = 0; sample < samples; sample++) {
      const folder = `${subject}/raw/img${padded(sample, 3)}`;
      targets += `${sample},${100 + 375 * sample},50\n`;
      files[`${folder}/headpose.txt`] = `HeadPose\n[ 0. 0. 500.]\n${identity}Features\n${points}`;
      cameras.forEach((projection, camera) => {
        files[`${folder}/images/${padded(camera, 8)}.jpg`] = image;
        files[`${folder}/cparams/${padded(camera, 8)}.txt`] = `CONTOUR\n${projection}`;
      });
    }
    files[`${subject}/raw/gazedata.csv`] = targets;
    files[`${subject}/raw/monitor.txt`] = `MonitorPose\n[-100. -50. 0.]\n${identity}`;
    for (const stem of ['test/000_left', 'synth/000_right']) {
      files[`${subject}/${stem}.zip`] = zipSync(crops);
      files[`${subject}/${stem}.csv`] = '0,0.6,-0.8,0.1,0.2,0.3,0,0,600,\n0.6,0,-0.8,0.1,0.2,0.4,0,0,600,\n';
    }
  }
  return files;
}
