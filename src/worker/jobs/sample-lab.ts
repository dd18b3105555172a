import { resolve } from 'node:path';
import { pMapIterable } from 'p-map';
import sharp from 'sharp';
import { sampleLabSettings, type SampleLabSettings } from '../../contracts/synthesis.ts';
import { InputError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { animateClip, motionNameOf } from '../../core/synthesis/portraits/animation.ts';
import type { PortraitModel } from '../../core/synthesis/portraits/portrait.ts';
import { PortraitRenderer, type RenderedPortrait } from '../../core/synthesis/portraits/portrait-renderer.ts';
import { SubjectGenerator } from '../../core/synthesis/portraits/subject-generator.ts';
import { formatPts } from '../../formats/labels/pts.ts';
import { pipelineOf } from '../../formats/media/still.ts';
import { readPortraitModel } from '../../formats/model/portrait-file.ts';
import type { Handler } from '../job-context.ts';
import { writeWholeFolder } from '../output.ts';
import { resourcePath } from '../resources.ts';

const MAX_FRAMES = 100_000;
const JPEG_QUALITY = 90;
/** This many frames are compressed while the next is drawn. */
const IN_FLIGHT = 3;
/** The word SYNTHETIC in strokes, since a machine may have no fonts. */
const MARK = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 70 14" width="70" height="14">
  <rect width="70" height="14" rx="3" opacity=".55"/>
  <path fill="none" stroke="#fff" stroke-width="1.1" stroke-linecap="round" stroke-linejoin="round"
    d="M8.5 4.3C7 2.7 4.5 3.5 4.5 5.2C4.5 7.4 8.7 6.4 8.7 8.8C8.7 10.6 5.8 11.2 4.3 9.6
    M11 3.5l2.5 4l2.5-4M13.5 7.5v3 M18.5 10.5v-7l5 7v-7 M26 3.5h5M28.5 3.5v7 M33.5 3.5v7M38.5 3.5v7M33.5 7h5
    M45.5 3.5h-4v7h4M41.5 7h3.5 M48 3.5h5M50.5 3.5v7 M56.5 3.5v7 M65.3 4.5a3.3 3.6 0 1 0 0 5"/>
</svg>`;

function checked(params: Partial<SampleLabSettings>): SampleLabSettings {
  const settings = {} as SampleLabSettings;
  for (const name of Object.keys(sampleLabSettings) as (keyof SampleLabSettings)[]) {
    const { usual, least, most } = sampleLabSettings[name];
    const value = params[name] ?? usual;
    if (!Number.isInteger(value) || value < least || value > most)
      throw new InputError(`A sample lab's ${name} must be a whole number from ${least} to ${most}.`);
    settings[name] = value;
  }
  return settings;
}

function numbered(index: number, digits: number): string {
  return String(index + 1).padStart(digits, '0');
}

function subjectName(index: number): string {
  return `sample-${numbered(index, 2)}`;
}

function* film(
  model: PortraitModel,
  settings: SampleLabSettings,
): Generator<RenderedPortrait & { stem: string }> {
  const { subjects, clips, frames, size, seed } = settings;
  const cast = new SubjectGenerator(model, seed);
  const camera = new PortraitRenderer(model, size);
  for (let index = 0; index < subjects; index++) {
    const subject = cast.subject(index);
    for (let clip = 0; clip < clips; clip++) {
      const random = new Random(seed, index, clip);
      const momentAt = animateClip(clip, random);
      const folder = `${subjectName(index)}/${numbered(clip, 2)}-${motionNameOf(clip)}`;
      for (let frame = 0; frame < frames; frame++)
        yield { stem: `${folder}/${numbered(frame, 4)}`, ...camera.render(subject, momentAt(frame), random) };
    }
  }
}

/** Gives a function that stamps the mark on a picture's top left corner. */
async function stamper(size: number): Promise<(pixels: Uint8Array) => void> {
  const density = 72 * Math.max(1, size / 320);
  const { data, info } = await sharp(Buffer.from(MARK), { density })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const margin = Math.round(size / 64);
  return (pixels) => {
    for (let i = 0; i < info.width * info.height; i++) {
      const at = 3 * ((margin + Math.floor(i / info.width)) * size + margin + (i % info.width));
      const opacity = data[4 * i + 3]! / 255;
      for (let channel = 0; channel < 3; channel++)
        pixels[at + channel]! += opacity * (data[4 * i + channel]! - pixels[at + channel]!);
    }
  };
}

function note(terms: string, settings: SampleLabSettings): string {
  const made = Object.entries(settings).map(([name, value]) => `${name} ${value}`);
  return `# Lineament sample lab

${terms}

Folders are subjects, then clips. Each picture has 68 iBUG points in the 1-based .pts file beside it.
They are points of the mesh that the picture was drawn on. Scores on these faces say little about real ones.

Settings: ${made.join(', ')}.
`;
}

export const sampleLab: Handler<'sampleLab'> = async ({ out, overwrite, ...params }, context) => {
  const settings = checked(params);
  const { subjects, clips, frames, size } = settings;
  const total = subjects * clips * frames;
  if (total > MAX_FRAMES)
    throw new InputError(`A sample lab has at most ${MAX_FRAMES} frames, not ${total}.`);
  const model = readPortraitModel(resourcePath('sample', 'portraits.model'));
  const stamp = await stamper(size);

  await writeWholeFolder(out, { overwrite }, async (folder) => {
    folder.add('SYNTHETIC.md', note(model.terms, settings), out);
    const compressed = pMapIterable(
      film(model, settings),
      async ({ stem, pixels, labels }) => {
        stamp(pixels);
        const picture = pipelineOf({ width: size, height: size, channels: 3, pixels });
        return { stem, labels, jpeg: await picture.jpeg({ quality: JPEG_QUALITY }).toBuffer() };
      },
      { concurrency: IN_FLIGHT },
    );
    let done = 0;
    for await (const { stem, labels, jpeg } of compressed) {
      context.signal.throwIfAborted();
      folder.add(`${stem}.jpg`, jpeg, out);
      folder.add(`${stem}.pts`, formatPts(labels), out);
      context.progress({ step: 'Drawing faces', done: ++done, total });
    }
  });
  const names = Array.from({ length: subjects }, (_, index) => subjectName(index));
  return { folder: resolve(out), subjects: names, frames: total, terms: model.terms };
};
