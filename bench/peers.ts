import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { face49 } from '../src/core/shapes/face-schemes.ts';
import { readWild, type WildFace } from './wild.ts';

/** The peers, and the model that dlib takes twenty minutes of CPU to train, are kept here between runs. */
export const CACHE = join(import.meta.dirname, '../.cache');
const ENVIRONMENT = join(CACHE, 'peers');
const PYTHON = join(ENVIRONMENT, 'bin/python');
/** OpenCV 5 no longer ships the cascades. */
const PACKAGES = ['dlib=20', 'py-opencv=4.*=headless*'];
export const ROUNDS = 7;

export const TRAINED_DLIB = join(CACHE, 'dlib/face49.dat');
const SHIPPED_DLIB = '/usr/share/dlib/shape_predictor_68_face_landmarks.dat';
const MODELS = {
  train: TRAINED_DLIB,
  align: TRAINED_DLIB,
  align68: SHIPPED_DLIB,
  find: SHIPPED_DLIB,
  process: SHIPPED_DLIB,
  cascade: join(ENVIRONMENT, 'share/opencv4/haarcascades/haarcascade_frontalface_alt.xml'),
};

/** What `peers.py` answers. `shapes` and `boxes` hold every face of each picture. */
interface Answers {
  train: { cpuSeconds: number };
  align: { milliseconds: number[]; shapes: number[][][] };
  align68: Answers['align'];
  find: { shapes: number[][][] };
  process: { milliseconds: number };
  cascade: { milliseconds: number; boxes: [x: number, y: number, width: number, height: number][][] };
}

export function listed({ frame, box, label }: WildFace): object {
  return { file: frame.media.path, box: [box.x, box.y, box.width, box.height], points: [...label] };
}

export function peer<Action extends keyof Answers>(action: Action, faces: object[]): Answers[Action] {
  if (!existsSync(SHIPPED_DLIB))
    throw new Error(`${SHIPPED_DLIB} is missing: install Debian's libdlib-data.`);
  mkdirSync(join(CACHE, 'dlib'), { recursive: true });
  if (!existsSync(PYTHON)) {
    console.error('Installing dlib and OpenCV with micromamba.');
    execFileSync('micromamba', ['create', '-yq', '-p', ENVIRONMENT, '-c', 'conda-forge', ...PACKAGES]);
  }
  const list = join(CACHE, 'dlib/faces.json');
  writeFileSync(list, JSON.stringify({ faces, mirror: face49.mirror, rounds: ROUNDS }));
  const args = [join(import.meta.dirname, 'peers.py'), action, list, MODELS[action]];
  return JSON.parse(execFileSync(PYTHON, args, { encoding: 'utf8', maxBuffer: 2 ** 26 })) as Answers[Action];
}

export async function trainDlibOnce(faces: string): Promise<Answers['train']> {
  const record = join(CACHE, 'dlib/training.json');
  if (!existsSync(record)) {
    console.error('Training dlib, once.');
    writeFileSync(record, JSON.stringify(peer('train', (await readWild(faces, 'train')).map(listed))));
  }
  return JSON.parse(readFileSync(record, 'utf8')) as Answers['train'];
}
