import type { ComparisonRequest, Contenders } from '../../contracts/comparison.ts';
import type { FaceJson, FrameFilter } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { normaliserOf } from '../../core/metrics/face-error.ts';
import { FaceScorer, type FaceScore } from '../../core/metrics/face-scorer.ts';
import { measures, type Measure } from '../../core/metrics/measures.ts';
import type { PairedErrors } from '../../core/metrics/paired.ts';
import { PointTally, typicalShape } from '../../core/metrics/point-tally.ts';
import { byMeasure, scoresOf, tallyFor, type Scores } from '../../core/metrics/scoreboard.ts';
import { finiteOrNull } from '../../core/numbers.ts';
import { allFaces, pairFaces } from './comparison/breakdown.ts';
import { contestOf, type Contender, type Entry } from './comparison/contest.ts';
import { breathe } from './breathe.ts';
import { derive, faceTable, type FaceTable } from './comparison/face-table.ts';
import type { LeftOut } from './comparison/scored-block.ts';
import { frameSummary, type FrameSummary } from './frames.ts';
import type { Library } from './library.ts';
import { seenFrames, seenSubjects, type SeenSubjects } from './seen-subjects.ts';
import { facesAsJson, landmarksIn } from './stored-faces.ts';

const MAX_EXAMPLES = 200;

export interface Comparison {
  referenceName: string;
  runs: (Contender & { scores: Scores; seen: SeenSubjects })[];
  /** The frames that were scored, in order. */
  frameIds: number[];
  leftOut: LeftOut;
  /** Scored frames that one of the models was trained on, or whose subject it was trained on. */
  trainedOn: { frames: number; subjects: number };
  /** On the faces that every contender found. */
  paired: Record<Measure, PairedErrors>;
  /** On those faces too: each contender's mean error at each point, as NME is, and a face to draw it on. */
  byPoint: { scheme: string; shape: (number | null)[]; errors: (number | null)[][] };
}

/** Null stands for an error that cannot be given: the face was not found, or has no such points. */
export type FaceScoreJson = { found: boolean } & Record<Measure, number | null>;

export interface FrameComparison {
  frame: FrameSummary;
  reference: FaceJson[];
  /** For each contender, with a score for each label that can be scored. */
  runs: { faces: FaceJson[]; scores: FaceScoreJson[] }[];
}

function errorsByPoint({ blocks, contest, scheme }: FaceTable): Comparison['byPoint'] {
  const tally = new PointTally(contest.contenders.length, scheme.pointCount);
  for (const { points } of blocks) tally.absorb(points);
  const examples = blocks.flatMap((block) => block.examples);
  const spacing = Math.ceil(examples.length / MAX_EXAMPLES);
  const shape = typicalShape(examples.filter((_, i) => i % spacing === 0));
  return { scheme: scheme.id, shape: Array.from(shape, finiteOrNull), errors: tally.means };
}

async function contenderScores({ blocks, errors, scheme }: FaceTable, contender: number): Promise<Scores> {
  const tallies = byMeasure((measure) => tallyFor(measure, normaliserOf(scheme)));
  for (const measure of measures) {
    errors[measure][contender]!.forEach((error) => tallies[measure].add(error));
    await breathe();
  }
  return scoresOf(tallies, scheme, {
    unscored: blocks.reduce((sum, { unscored }) => sum + unscored, 0),
    points: blocks.reduce((all, { compared }) => all.union(compared), new Set<number>()).size,
  });
}

async function summarise(library: Library, table: FaceTable): Promise<Comparison> {
  const { contest, frames, leftOut } = table;
  const faces = allFaces(table);
  const firsts = faces.filter((face) => frames[face] !== frames[face - 1]);
  const bySubject = Map.groupBy(firsts, (face) => table.subjects[face]!);
  const withoutSubject = (bySubject.get(0) ?? []).map((face) => frames[face]!);
  bySubject.delete(0);
  const runs: Comparison['runs'] = [];
  const loose = new Set<number>();
  for (const [i, contender] of contest.contenders.entries()) {
    const modelId = contender.run?.modelId ?? null;
    const seen = seenSubjects(library, modelId, bySubject.keys());
    for (const frameId of seenFrames(library, modelId, withoutSubject)) loose.add(frameId);
    runs.push({ ...contender, seen, scores: await contenderScores(table, i) });
  }
  const known = new Set(runs.flatMap(({ seen }) => seen.trainedOn.map(({ id }) => id)));
  const paired = new Map<Measure, PairedErrors>();
  for (const measure of measures) paired.set(measure, await pairFaces(table, measure, faces));
  return {
    referenceName: contest.referenceName,
    runs,
    frameIds: firsts.map((face) => frames[face]!),
    leftOut,
    trainedOn: {
      frames: [...known].reduce((sum, id) => sum + bySubject.get(id)!.length, loose.size),
      subjects: known.size,
    },
    paired: byMeasure((measure) => paired.get(measure)!),
    byPoint: errorsByPoint(table),
  };
}

/** Scores contenders on the labelled frames that they all have and that none of their models was adapted on. */
export async function compare(
  library: Library,
  request: ComparisonRequest,
  signal?: AbortSignal,
): Promise<Comparison> {
  const table = await faceTable(library, request, signal);
  return derive(table, ['summary'], () => summarise(library, table));
}

export function compareRuns(
  library: Library,
  runIds: readonly number[],
  filter: FrameFilter,
  signal?: AbortSignal,
): Promise<Comparison> {
  return compare(library, { runIds: [...runIds], filter }, signal);
}

function scoreAsJson(score: FaceScore): FaceScoreJson {
  return { found: score.nme !== Infinity, ...byMeasure((measure) => finiteOrNull(score[measure])) };
}

export function compareFrame(library: Library, contenders: Contenders, frameId: number): FrameComparison {
  return library.read(() => {
    const frame = frameSummary(library, frameId);
    const contest = contestOf(library, contenders);
    const [entry] = JSON.parse(contest.entries([frameId])) as Entry[];
    if (!entry) throw new InputError(`Not all that are compared have ${frame.name}.`);
    const [reference, ...own] = contest.faces(entry);
    const [, , , adaptedOn] = entry;
    const labels = adaptedOn ? [] : landmarksIn(reference);
    const scored = labels.length
      ? new FaceScorer(contest.schemes(entry)).score(labels, own.map(landmarksIn))
      : [];
    return {
      frame,
      reference: facesAsJson(reference),
      runs: own.map((faces, i) => ({
        faces: facesAsJson(faces),
        scores: scored.map(({ scores }) => scoreAsJson(scores[i]!)),
      })),
    };
  });
}
