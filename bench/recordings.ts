/** The whole command with the default model, on inputs like those that labs record. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { span } from '../src/core/shapes/scheme.ts';
import { countVideoFrames } from '../src/formats/media/video.ts';
import { TALKING_HEAD } from '../test/support/fake-camera.ts';
import { LAUNCHER, launched, lineament, scratchFolder, type Measured } from './command.ts';
import { earlierRelease } from './earlier-release.ts';
import { CACHE } from './peers.ts';
import { atLeast, atMost, type BenchRow } from './row.ts';

const RELEASE = '04d5d1e';
const PHOTO_COPIES = 12;
const ROUNDS = 5;
export const H264 = '-c:v libx264 -preset veryfast -pix_fmt yuv420p';

interface Round {
  ffmpeg: ReturnType<typeof ffmpegDecoding>;
  own: Awaited<ReturnType<typeof tracked>>;
}

/** Makes a folder of inputs once. Each list of arguments is one run of ffmpeg within it. */
export function recorded(name: string, ...runs: [input: string, before: string, after: string][]): string {
  const folder = join(CACHE, 'recordings', name);
  if (existsSync(folder)) return folder;
  const cwd = `${folder}.part`;
  mkdirSync(cwd, { recursive: true });
  for (const [input, before, after] of runs)
    execFileSync('ffmpeg', [...`-v error -y ${before}`.trim().split(' '), '-i', input, ...after.split(' ')], {
      cwd,
    });
  renameSync(cwd, folder);
  return folder;
}

function ffmpegDecoding(...input: string[]): Pick<Measured<unknown>, 'seconds' | 'cpuSeconds'> {
  const args = ['-nostats', '-benchmark', ...input, '-f', 'null', '-'];
  const { stderr } = spawnSync('ffmpeg', args, { encoding: 'utf8' });
  const [, user, system, clock] = /utime=([\d.]+)s stime=([\d.]+)s rtime=([\d.]+)s/.exec(stderr)!.map(Number);
  return { seconds: clock!, cpuSeconds: user! + system! };
}

async function tracked(input: string): Promise<Measured<{ frames: number; found: number }>> {
  using folder = scratchFolder();
  return await lineament('track', input, '--out', join(folder.path, 'out.csv'));
}

/** The two take turns, since a shared computer's speed drifts. Gives the round whose ratio of `time` is the median. */
async function besideFfmpeg(
  input: string,
  decoded: string[],
  time: 'seconds' | 'cpuSeconds',
): Promise<Round> {
  const rounds: Round[] = [];
  while (rounds.length < ROUNDS)
    rounds.push({ ffmpeg: ffmpegDecoding(...decoded), own: await tracked(input) });
  const ratio = ({ ffmpeg, own }: Round): number => own[time] / ffmpeg[time];
  return rounds.sort((a, b) => ratio(a) - ratio(b))[ROUNDS >> 1]!;
}

/** London's portraits are enlarged, and given the grain that a sensor would add. */
export async function* benchLargePhotos(faces: string): AsyncGenerator<BenchRow> {
  const filter = 'scale=3000:3000,pad=4000:3000:500:0:gray,noise=alls=6';
  const portraits = join(faces, 'london', '*_03.jpg');
  const originals = recorded('photos', [
    portraits,
    '-pattern_type glob',
    `-frames:v 10 -vf ${filter} -q:v 2 %d.jpg`,
  ]);
  const folder = recorded('copies');
  if (readdirSync(folder).length === 0)
    for (const name of readdirSync(originals))
      for (const copy of span(1, PHOTO_COPIES))
        linkSync(join(originals, name), join(folder, `${copy}-${name.replace('.', '0.')}`));
  const { ffmpeg, own } = await besideFfmpeg(
    folder,
    ['-pattern_type', 'glob', '-i', join(folder, '*.jpg')],
    'cpuSeconds',
  );
  const { cpuSeconds, result } = own;
  const each = 1000 / result.frames;
  yield { name: '12 megapixels: ffmpeg decoding, CPU time', value: each * ffmpeg.cpuSeconds, unit: 'ms' };
  yield { name: '12 megapixels: file to landmarks, CPU time', value: each * cpuSeconds, unit: 'ms' };
  yield atLeast('12 megapixels: faces found', (100 * result.found) / result.frames, '%', 100);
  yield atMost('12 megapixels: CPU time against ffmpeg', cpuSeconds / ffmpeg.cpuSeconds, 'x', 1.5);
}

/** The talking head is enlarged, with grain, and coded at 8 Mbit/s. */
export async function* benchLargeVideo(): AsyncGenerator<BenchRow> {
  const filter = 'scale=1350:1080,pad=1920:1080:285:0:gray,noise=alls=4:allf=t';
  const folder = recorded(
    '1080p',
    [TALKING_HEAD, '', `-frames:v 250 -vf ${filter} ${H264} -colorspace bt709 -b:v 8M once.mp4`],
    ['once.mp4', '-stream_loop 5', '-c copy video.mp4'],
  );
  const video = join(folder, 'video.mp4');
  const { ffmpeg, own } = await besideFfmpeg(video, ['-i', video], 'seconds');
  const { seconds, cpuSeconds, result } = own;
  yield { name: '1080p: ffmpeg decoding', value: result.frames / ffmpeg.seconds, unit: 'frames/s' };
  yield { name: '1080p: file to landmarks', value: result.frames / seconds, unit: 'frames/s' };
  yield atLeast('1080p: faces found', (100 * result.found) / result.frames, '%', 100);
  yield atMost('1080p: time against ffmpeg', seconds / ffmpeg.seconds, 'x', 1.3);
  yield { name: '1080p: the same in CPU time', value: cpuSeconds / ffmpeg.cpuSeconds, unit: 'x' };
}

/** The release keeps every face only in a library's run. The clip plays forwards and backwards, so that it has no cuts. */
export async function* benchThreePeople(faces: string): AsyncGenerator<BenchRow> {
  const filter = 'scale=640:360,pad=640:480:0:60,split[a][b];[b]reverse[c];[a][c]concat';
  const folder = recorded(
    'three',
    [join(faces, 'clips-several', 'three.mp4'), '', `-filter_complex ${filter} ${H264} once.mp4`],
    ['once.mp4', '-stream_loop 14', '-c copy video.mp4'],
  );
  const video = join(folder, 'video.mp4');
  const frames = await countVideoFrames(video);
  const run = async (launcher: string): Promise<Measured<unknown>> => {
    using scratch = scratchFolder();
    const library = ['--library', join(scratch.path, 'lab')];
    await launched(launcher, 'import', video, '--name', 'three', ...library);
    return await launched(launcher, 'track', 'three', ...library);
  };
  const [before, now] = [await run(earlierRelease(RELEASE)), await run(LAUNCHER)];
  yield { name: `Three people: ${RELEASE}`, value: frames / before.seconds, unit: 'frames/s' };
  yield { name: 'Three people: every face', value: frames / now.seconds, unit: 'frames/s' };
  yield atLeast(`Three people: against ${RELEASE}`, before.seconds / now.seconds, 'x', 3);
  yield { name: 'Three people: the same in CPU time', value: before.cpuSeconds / now.cpuSeconds, unit: 'x' };
}
