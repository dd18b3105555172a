import type { ComparisonRequest, Contenders } from '../../contracts/comparison.ts';
import type { FaceJson, FrameFilter } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { normaliserOf } from '../../core/metrics/face-error.ts';
import type { FaceScore } from '../../core/metrics/face-scorer.ts';
import { measures, type Measure } from '../../core/metrics/measures.ts';
import type { PairedErrors } from '../../core/metrics/paired.ts';
import { PointTally, typicalShape } from '../../core/metrics/point-tally.ts';
import { byMeasure, scoresOf, tallyFor, type Scores } from '../../core/metrics/scoreboard.ts';
import { finiteOrNull } from '../../core/numbers.ts';
import { allFaces, pairFaces } from './comparison/breakdown.ts';
import { contestOf, scorerOf, type Contender, type Entry } from './comparison/contest.ts';
import { breathe } from './breathe.ts';
import { derive, faceTable, type FaceTable } from './comparison/face-table.ts';
import { notesOn, totalOf, warningsOn } from './comparison/notes.ts';
import type { LeftOut } from './comparison/scored-block.ts';
import { filterText } from './filter-text.ts';
import { frameSummary, type FrameSummary } from './frames.ts';
import type { Library } from './library.ts';
import { facesAsJson, landmarksIn } from './stored-faces.ts';
import { subjectById, type SubjectName } from './subjects.ts';

const MAX_EXAMPLES = 200;

export interface Comparison {
  referenceName: string;
  /** `seen` has the chosen subjects that a run's model or its teachers were trained on, and their namesakes. */
  runs: (Contender & { scores: Scores; seen: Record<'trainedOn' | 'sameName', SubjectName[]> })[];
  /** Which frames were chosen, in words; absent if all were. */
  filter?: string;
  /** Reasons to doubt the numbers, and what was left out so that they are not flattered. */
  warnings: string[];
  /** Sentences that a reader must know besides. */
  notes: string[];
  /** The frames that were scored, in order. */
  frameIds: number[];
  leftOut: LeftOut;
  /** Scored frames that one of the models was trained on, or whose subject it was. Only `includeSeen` gives any. */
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

async function contenderScores(table: FaceTable, contender: number): Promise<Scores> {
  const { blocks, errors, scheme } = table;
  const tallies = byMeasure((measure) => tallyFor(measure, normaliserOf(scheme)));
  for (const measure of measures) {
    errors[measure][contender]!.forEach((error) => tallies[measure].add(error));
    await breathe();
  }
  return scoresOf(tallies, scheme, {
    unscored: totalOf(table, 'unscored'),
    points: blocks.reduce((all, { compared }) => all.union(compared), new Set<number>()).size,
  });
}

async function summarise(library: Library, table: FaceTable, filter: FrameFilter): Promise<Comparison> {
  const { contest, frames, leftOut, seen, includeSeen } = table;
  const faces = allFaces(table);
  const firsts = faces.filter((face) => frames[face] !== frames[face - 1]);
  const named = (ids: Set<number>): SubjectName[] => Array.from(ids, (id) => subjectById(library, id));
  const known = seen.models.map(({ trainedOn, taughtOn }) => trainedOn.union(taughtOn));
  const runs: Comparison['runs'] = [];
  for (const [i, contender] of contest.contenders.entries()) {
    runs.push({
      ...contender,
      seen: { trainedOn: named(known[i]!), sameName: named(seen.models[i]!.sameName) },
      scores: await contenderScores(table, i),
    });
  }
  const paired = new Map<Measure, PairedErrors>();
  for (const measure of measures) paired.set(measure, await pairFaces(table, measure, faces));
  return {
    referenceName: contest.referenceName,
    runs,
    frameIds: firsts.map((face) => frames[face]!),
    leftOut,
    trainedOn: includeSeen
      ? { frames: seen.frames, subjects: known.reduce((all, ids) => all.union(ids)).size }
      : { frames: 0, subjects: 0 },
    filter: filterText(library, filter),
    warnings: warningsOn(library, table),
    notes: notesOn(table, paired.get('nme')!),
    paired: byMeasure((measure) => paired.get(measure)!),
    byPoint: errorsByPoint(table),
  };
}

/** Scores contenders on the labelled frames that they all have and that none of their models has seen. */
export async function compare(
  library: Library,
  request: ComparisonRequest,
  signal?: AbortSignal,
): Promise<Comparison> {
  const table = await faceTable(library, request, signal);
  return derive(table, ['summary'], () => summarise(library, table, request.filter));
}

export function compareRuns(
  library: Library,
  runIds: readonly number[],
  filter: FrameFilter,
  includeSeen?: boolean,
): Promise<Comparison> {
  return compare(library, { runIds: [...runIds], filter, includeSeen });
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
      ? scorerOf(contest, contest.schemes(entry)).score(labels, own.map(landmarksIn))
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
