// sharp must be loaded by a process's main thread before any other.
import 'sharp';
import type { SynthesisOptions, SynthesisResult } from '../../contracts/synthesis.ts';
import { InputError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import { withEntry } from '../../core/records/frame.ts';
import { span } from '../../core/shapes/scheme.ts';
import { counted } from '../../core/wording.ts';
import type { OutputFolder } from '../../files/output-folder.ts';
import { findMeshes, type MeshFile } from '../../formats/meshes/find-meshes.ts';
import type { Handler } from '../job-context.ts';
import { writeWholeFolder } from '../output.ts';
import { ThreadPool, type RemoteThread } from '../threads/pool.ts';
import type { View } from '../threads/synthesis-work.ts';

const MAX_IMAGES = 2_000_000;
const MAX_VIEWS = 100_000;
/** One call to a thread renders this many pixels. */
const BATCH_PIXELS = 16 * 256 * 256;

function viewsOf({ yaws, pitches, rolls, copies }: SynthesisOptions): View[] {
  const [across, up, round] = [yaws, pitches, rolls].map((angles) => [...new Set(angles)]) as [
    number[],
    number[],
    number[],
  ];
  const count = across.length * up.length * round.length * copies;
  if (count > MAX_VIEWS)
    throw new InputError(
      `That is ${counted(count, 'picture')} of each mesh; the limit is ${MAX_VIEWS.toLocaleString('en')}.`,
    );
  const poses = across.flatMap((yaw) => up.flatMap((pitch) => round.map((roll) => ({ yaw, pitch, roll }))));
  return poses.flatMap((pose) => (copies > 1 ? span(1, copies).map((copy) => ({ pose, copy })) : { pose }));
}

function sampled(meshes: MeshFile[], { sample, seed }: SynthesisOptions): MeshFile[] {
  const drawn = new Set(new Random(seed).shuffled(meshes).slice(0, sample));
  return meshes.filter((mesh) => drawn.has(mesh));
}

function pathOf({ path, entry }: MeshFile): string {
  return withEntry(path, entry);
}

/** Waits for all, so that nothing is still writing when a failure clears the folder away. */
async function allEnded(works: Promise<void>[]): Promise<void> {
  await Promise.allSettled(works);
  await Promise.all(works);
}

export const synthesise: Handler<'synthesise'> = async ({ path, out, overwrite, options }, context) => {
  const views = viewsOf(options);
  const { meshes: found, skipped } = await findMeshes(path, context.signal);
  const meshes = sampled(found, options);
  let total = meshes.length * views.length;
  if (total > MAX_IMAGES)
    throw new InputError(
      `That is ${counted(total, 'picture')}; the limit is ${MAX_IMAGES.toLocaleString('en')}. Take a sample of the meshes.`,
    );
  const batch = Math.ceil(BATCH_PIXELS / options.size ** 2);
  const result: SynthesisResult = { meshes: 0, lifted: 0, subjects: 0, images: 0, skipped };
  const subjects = new Set<string>();
  const stop = new AbortController();
  const signal = AbortSignal.any([context.signal, stop.signal]);

  const renderMesh = async (
    mesh: MeshFile,
    team: RemoteThread<'synthesis'>[],
    folder: OutputFolder,
  ): Promise<void> => {
    const write = (name: string, content: Uint8Array | string[]): void => {
      const refused = folder.add(`${mesh.subject}/${name}`, content, pathOf(mesh));
      if (refused) throw new InputError(`${refused.file}: ${refused.reason}`);
    };
    signal.throwIfAborted();
    context.progress({ step: 'Rendering', done: result.images, total });
    const answers = await context.reading(mesh.path, () =>
      Promise.all(team.map((thread) => thread.open(mesh, options.lift))),
    );
    const opened = answers.find((answer) => 'fault' in answer) ?? answers[0]!;
    if ('fault' in opened) {
      skipped.push({ file: pathOf(mesh), reason: opened.fault });
      total -= views.length;
      return;
    }
    const rows = views.map(() => '');
    let next = 0;
    await allEnded(
      team.map(async (thread) => {
        while (next < views.length) {
          signal.throwIfAborted();
          const first = next;
          next += batch;
          for (const [i, { file, jpeg, row }] of (
            await thread.render(views.slice(first, next), options)
          ).entries()) {
            write(file, jpeg);
            rows[first + i] = row;
            context.progress({ step: 'Rendering', done: ++result.images, total });
          }
        }
      }),
    );
    write(`${mesh.name}.csv`, [opened.header, ...rows]);
    subjects.add(mesh.subject);
    result.meshes++;
    if (opened.lifted) result.lifted++;
  };

  await using pool = new ThreadPool('synthesis');
  await writeWholeFolder(out, { overwrite }, async (folder) => {
    // Opening a mesh is slow, so threads share one only when there are fewer meshes than threads.
    const threads = span(0, pool.size - 1).slice(0, meshes.length * Math.ceil(views.length / batch));
    const teams = Map.groupBy(threads, (index) => index % meshes.length).values();
    const waiting = meshes.values();
    const work = async (indices: number[]): Promise<void> => {
      const team = indices.map((index) => pool.thread(index));
      for (const mesh of waiting) await renderMesh(mesh, team, folder);
    };
    await allEnded([...teams].map((team) => work(team).catch((error: unknown) => stop.abort(error))));
    signal.throwIfAborted();
    if (result.meshes > 0) return;
    const [first] = skipped;
    if (!first) throw new InputError(`${path}: No .obj or .wrl mesh was found.`);
    const others = skipped.length > 1 ? `None of ${skipped.length} could be rendered. ` : '';
    throw new InputError(`${others}${first.file}: ${first.reason}`);
  });
  return { ...result, subjects: subjects.size };
};
