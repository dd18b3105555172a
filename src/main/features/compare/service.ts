import type { ComparisonRequest, ComparedSources } from '../../../contracts/comparison.ts';
import type { FaceJson, FrameFilter } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { errorMetrics, type ErrorMetric } from '../../../core/metrics/error-metrics.ts';
import { normaliserOf } from '../../../core/metrics/face-error.ts';
import type { FaceScore } from '../../../core/metrics/face-scorer.ts';
import type { PairedErrors } from '../../../core/metrics/paired.ts';
import { PointErrorAccumulator, typicalShape } from '../../../core/metrics/point-errors.ts';
import { byMetric, scoresOf, errorDistribution, type Scores } from '../../../core/metrics/scores.ts';
import { finiteOrNull } from '../../../core/numbers.ts';
import { yieldToEventLoop } from '../../store/event-loop.ts';
import { filterText } from '../../store/filter-text.ts';
import { frameSummary, type FrameSummary } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { facesAsJson, landmarksIn } from '../../store/stored-faces.ts';
import { subjectById, type SubjectName } from '../../store/subjects.ts';
import { allFaces, pairFaces } from './breakdown.ts';
import { comparisonSpec, scorerOf, type PredictionSource, type FrameEntry } from './comparison-spec.ts';
import { memoise, faceTable, type FaceTable } from './face-table.ts';
import { notesOn, totalOf, warningsOn } from './notes.ts';
import type { LeftOut } from './scored-block.ts';

const MAX_EXAMPLES = 200;

export interface Comparison {
  referenceName: string;
  /** `seen` has the chosen subjects that a run's model or its teachers were trained on, and their namesakes. */
  runs: (PredictionSource & { scores: Scores; seen: Record<'trainedOn' | 'sameName', SubjectName[]> })[];
  /** Which frames were chosen, in words; absent if all were. */
  filter?: string;
  /** Reasons to doubt the numbers, and what was left out because it would make them optimistic. */
  warnings: string[];
  /** Sentences that a reader must know besides. */
  notes: string[];
  /** The frames that were scored, in order. */
  frameIds: number[];
  leftOut: LeftOut;
  /** Scored frames that one of the models was trained on, or whose subject it was. Only `includeSeen` gives any. */
  trainedOn: { frames: number; subjects: number };
  /** On the faces that every source found. */
  paired: Record<ErrorMetric, PairedErrors>;
  /** On those faces too: each source's mean error at each point, as NME is, and a face to draw it on. */
  byPoint: { scheme: string; shape: (number | null)[]; errors: (number | null)[][] };
}

/** Null stands for an error that cannot be given: the face was not found, or has no such points. */
export type FaceScoreJson = { found: boolean } & Record<ErrorMetric, number | null>;

export interface FrameComparison {
  frame: FrameSummary;
  reference: FaceJson[];
  /** For each source, with a score for each label that can be scored. */
  runs: { faces: FaceJson[]; scores: FaceScoreJson[] }[];
}

function errorsByPoint({ blocks, spec, scheme }: FaceTable): Comparison['byPoint'] {
  const accumulator = new PointErrorAccumulator(spec.sources.length, scheme.pointCount);
  for (const { points } of blocks) accumulator.merge(points);
  const examples = blocks.flatMap((block) => block.examples);
  const spacing = Math.ceil(examples.length / MAX_EXAMPLES);
  const shape = typicalShape(examples.filter((_, i) => i % spacing === 0));
  return { scheme: scheme.id, shape: Array.from(shape, finiteOrNull), errors: accumulator.means };
}

async function sourceScores(table: FaceTable, source: number): Promise<Scores> {
  const { blocks, errors, scheme } = table;
  const distributions = byMetric((metric) => errorDistribution(metric, normaliserOf(scheme)));
  for (const metric of errorMetrics) {
    errors[metric][source]!.forEach((error) => distributions[metric].add(error));
    await yieldToEventLoop();
  }
  return scoresOf(distributions, scheme, {
    unscored: totalOf(table, 'unscored'),
    points: blocks.reduce((all, { compared }) => all.union(compared), new Set<number>()).size,
  });
}

async function summarise(library: Library, table: FaceTable, filter: FrameFilter): Promise<Comparison> {
  const { spec, frames, leftOut, seen, includeSeen } = table;
  const faces = allFaces(table);
  const firsts = faces.filter((face) => frames[face] !== frames[face - 1]);
  const named = (ids: Set<number>): SubjectName[] => Array.from(ids, (id) => subjectById(library, id));
  const known = seen.models.map(({ trainedOn, taughtOn }) => trainedOn.union(taughtOn));
  const runs: Comparison['runs'] = [];
  for (const [i, source] of spec.sources.entries()) {
    runs.push({
      ...source,
      seen: { trainedOn: named(known[i]!), sameName: named(seen.models[i]!.sameName) },
      scores: await sourceScores(table, i),
    });
  }
  const paired = new Map<ErrorMetric, PairedErrors>();
  for (const metric of errorMetrics) paired.set(metric, await pairFaces(table, metric, faces));
  return {
    referenceName: spec.referenceName,
    runs,
    frameIds: firsts.map((face) => frames[face]!),
    leftOut,
    trainedOn: includeSeen
      ? { frames: seen.frames, subjects: known.reduce((all, ids) => all.union(ids)).size }
      : { frames: 0, subjects: 0 },
    filter: filterText(library, filter),
    warnings: warningsOn(library, table),
    notes: notesOn(table, paired.get('nme')!),
    paired: byMetric((metric) => paired.get(metric)!),
    byPoint: errorsByPoint(table),
  };
}

/** Scores sources on the labelled frames that they all have and that none of their models has seen. */
export async function compare(
  library: Library,
  request: ComparisonRequest,
  signal?: AbortSignal,
): Promise<Comparison> {
  const table = await faceTable(library, request, signal);
  return memoise(table, ['summary'], () => summarise(library, table, request.filter));
}

function scoreAsJson(score: FaceScore): FaceScoreJson {
  return { found: score.nme !== Infinity, ...byMetric((metric) => finiteOrNull(score[metric])) };
}

export function compareFrame(library: Library, sources: ComparedSources, frameId: number): FrameComparison {
  return library.read(() => {
    const frame = frameSummary(library, frameId);
    const spec = comparisonSpec(library, sources);
    const [entry] = JSON.parse(spec.entries([frameId])) as FrameEntry[];
    if (!entry) throw new InputError(`Not all that are compared have ${frame.name}.`);
    const [reference, ...own] = spec.faces(entry);
    const [, , , adaptedOn] = entry;
    const labels = adaptedOn ? [] : landmarksIn(reference);
    const scored = labels.length
      ? scorerOf(spec, spec.schemes(entry)).score(labels, own.map(landmarksIn))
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
