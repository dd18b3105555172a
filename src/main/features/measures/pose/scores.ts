import { z } from 'zod';
import { frameFilter } from '../../../../contracts/library.ts';
import { InputError } from '../../../../core/errors.ts';
import { classesOrNone } from '../../../../core/measures/interface/measure.ts';
import { ANGLES, POSE, POSE_CLASS, type Angle } from '../../../../core/measures/pose/measure.ts';
import { PoseTally, type PoseScores } from '../../../../core/measures/pose/pose-tally.ts';
import { allSeenError, seenOutcomes } from '../../../../core/metrics/seen-counter.ts';
import { sum } from '../../../../core/numbers.ts';
import type { HeadPose } from '../../../../core/records/frame.ts';
import { datasetById, layoutsOf } from '../../../store/datasets.ts';
import { yieldToEventLoop } from '../../../store/event-loop.ts';
import { filterText } from '../../../store/filter-text.ts';
import { METADATA_PREFIX, measureColumn, readColumn, type Block } from '../../../store/frame-columns.ts';
import type { Library } from '../../../store/library.ts';
import { notEstimated } from '../../../store/measures.ts';
import { rowNumbers, type PackedColumn } from '../../../store/packed-column.ts';
import { Selection } from '../../../store/selection.ts';

const TRAINING_LAYOUT = "Pointing'04";
/** Only some of this database was learnt, and its files' names do not tell which, so it is scored with a warning. */
const PARTLY_SEEN = {
  folder: /aflw/i,
  warning: 'The method auto learnt from 1,000 photos of AFLW2000, so it may score too well on AFLW.',
};

const CLASSES = classesOrNone(POSE_CLASS);

export const poseScoresRequest = z.object({
  filter: frameFilter,
  /** The default is every method that has estimated some of the frames. */
  methods: z
    .array(z.enum(Object.keys(POSE.methods)))
    .min(1)
    .optional(),
  /** True angles whose sign runs against ours. */
  reversed: z.array(z.enum(ANGLES)).default([]),
  /** Also scores the datasets that the bundled models were trained on. */
  includeSeen: z.boolean().optional(),
});
type PoseScoresRequest = z.output<typeof poseScoresRequest>;

/** A frame has one set of true angles, so only its main face is scored. */
function poseColumn(method: string, field: string): string {
  return measureColumn({ measure: POSE.name, method }, field);
}

export interface PoseComparison {
  datasets: string[];
  /** The datasets that were scored, if others were left out as seen. */
  datasetIds?: number[];
  /** Which frames were chosen, in words. It is absent if all were. */
  filter?: string;
  /** Frames that every method has estimated, which are all that the scores describe. */
  frames: number;
  leftOut: number;
  /** Those of them with a true yaw. */
  withTruth: number;
  methods: (PoseScores & { method: string })[];
  /** Reasons to doubt the numbers. */
  warnings: string[];
  /** Further sentences for the reader. */
  notes: string[];
}

/** The reader reuses one pose, to spare an allocation for each frame. An angle that a row lacks is NaN. */
function angleReader(
  block: Block,
  columns: (PackedColumn | undefined)[],
  reversed: readonly Angle[] = [],
): (row: number) => HeadPose {
  const [yaws, pitches, rolls] = ANGLES.map((angle, i) => {
    const values = rowNumbers(columns[i], block.size);
    return reversed.includes(angle) ? values.map((value) => -value) : values;
  });
  const pose = { yaw: NaN, pitch: NaN, roll: NaN };
  return (row) => {
    pose.yaw = yaws![row]!;
    pose.pitch = pitches![row]!;
    pose.roll = rolls![row]!;
    return pose;
  };
}

/** Reads a block now, and returns a function that counts it later. */
function blockTally(
  library: Library,
  block: Selection['blocks'][number],
  tallies: Map<string, PoseTally>,
  reversed: readonly Angle[],
): () => void {
  const anglesIn = (nameOf: (angle: Angle) => string): (PackedColumn | undefined)[] =>
    ANGLES.map((angle) => readColumn(library, block, nameOf(angle)));
  const methods = [...tallies.keys()];
  const classes = methods.map((method) => readColumn(library, block, poseColumn(method, 'class')));
  if (!classes.every((column) => column !== undefined)) return () => {};
  const truths = anglesIn((angle) => METADATA_PREFIX + angle);
  const estimates = methods.map((method) => anglesIn((field) => poseColumn(method, field)));
  return () => {
    const shared = block.kept.slice();
    for (const { codes } of classes)
      for (let row = 0; row < block.size; row++) if (!codes[row]) shared[row] = 0;
    const truthAt = angleReader(block, truths, reversed);
    [...tallies.values()].forEach((tally, i) => {
      const estimateAt = angleReader(block, estimates[i]!);
      const { codes } = classes[i]!;
      const classIndexes = classes[i]!.allTexts().map((text) => CLASSES.indexOf(text));
      for (let row = 0; row < block.size; row++) {
        if (shared[row]) tally.add(truthAt(row), estimateAt(row), classIndexes[codes[row]! - 1]!);
      }
    });
  };
}

type Counted = Omit<PoseComparison, 'warnings' | 'notes'>;

function signWarnings({ methods }: Counted): string[] {
  return ANGLES.filter((angle) => methods.some(({ angles }) => angles[angle].opposed)).map(
    (angle) => `The estimated ${angle} falls as the true one rises, so the two may use opposite signs.`,
  );
}

/** Leaves out the database that the bundled models were trained on, unless `includeSeen` is set. */
function framesToScore(
  library: Library,
  { filter, includeSeen = false }: PoseScoresRequest,
): { selection: Selection; warnings: string[]; datasetIds?: number[] } {
  const chosen = new Selection(library, filter);
  const counts = chosen.countByDataset();
  const isTrainingData = (id: number): boolean =>
    layoutsOf(datasetById(library, id)).includes(TRAINING_LAYOUT);
  const trainedOn = [...counts.keys()].filter(isTrainingData);
  if (trainedOn.length === 0) return { selection: chosen, warnings: [] };
  const seen = sum(trainedOn.map((id) => counts.get(id)!));
  const warnings = [
    `The bundled models learnt from the subjects of ${TRAINING_LAYOUT}.`,
    ...seenOutcomes({ seen, fromPrediction: 0 }, includeSeen),
  ];
  if (includeSeen) return { selection: chosen, warnings };
  const datasetIds = [...counts.keys()].filter((id) => !trainedOn.includes(id));
  if (datasetIds.length === 0) throw allSeenError(warnings);
  return { selection: new Selection(library, { ...filter, datasetIds }), warnings, datasetIds };
}

function notesOn({ frames, leftOut, withTruth, methods }: Counted, reversed: readonly Angle[]): string[] {
  return [
    reversed.length > 0 && `The sign of the true ${reversed.join(' and ')} is reversed.`,
    withTruth === 0 && 'No frame has a true yaw (a number in its metadata), so success cannot be measured.',
    withTruth > 0 && withTruth < frames && `Success is measured on the ${withTruth} frames with a true yaw.`,
    leftOut > 0 &&
      `Left out: ${leftOut} of the selected frames, which ${methods.length > 1 ? 'not every method has' : 'have not been'} estimated.`,
    withTruth > 0 &&
      'A head that was not found counts as a wrong class, and is left out of the angle errors.',
  ].filter((note) => note !== false);
}

/** Each method's classes and angles against the true angles in the frames' metadata. */
export async function comparePoses(library: Library, request: PoseScoresRequest): Promise<PoseComparison> {
  // The columns are read in one transaction. Other requests get through while they are counted.
  const { selected, datasets, tallies, blocks, seenWarnings, datasetIds } = library.read(() => {
    const { selection, warnings, datasetIds } = framesToScore(library, request);
    const hasEstimates = (method: string): boolean => selection.tally(poseColumn(method, 'class')).size > 0;
    const unused = request.methods?.find((method) => !hasEstimates(method));
    const chosen = request.methods ?? Object.keys(POSE.methods).filter(hasEstimates);
    if (chosen.length === 0 && warnings.length > 0 && !request.includeSeen) throw allSeenError(warnings);
    if (unused || chosen.length === 0) throw notEstimated({ measure: POSE.name, method: unused });
    const tallies = new Map(chosen.map((method) => [method, new PoseTally()]));
    return {
      seenWarnings: warnings,
      datasetIds,
      selected: selection.count,
      datasets: Array.from(selection.countByDataset().keys(), (id) => datasetById(library, id)),
      tallies,
      blocks: selection.blocks.map((block) => blockTally(library, block, tallies, request.reversed)),
    };
  });
  for (const count of blocks) {
    await yieldToEventLoop();
    count();
  }
  const methods = Array.from(tallies, ([method, { scores }]) => ({ method, ...scores }));
  const frames = sum(methods[0]!.estimated);
  if (frames === 0)
    throw new InputError(
      `${[...tallies.keys()].join(' and ')} have estimated no frame in common. Choose one method.`,
    );
  const comparison = {
    datasets: datasets.map(({ name }) => name),
    frames,
    leftOut: selected - frames,
    withTruth: sum(methods[0]!.confusion.flat()),
    methods,
  };
  return {
    ...comparison,
    datasetIds,
    filter: filterText(library, request.filter),
    warnings: [
      ...signWarnings(comparison),
      ...seenWarnings,
      ...(tallies.has('auto') && datasets.some(({ root }) => PARTLY_SEEN.folder.test(root))
        ? [PARTLY_SEEN.warning]
        : []),
    ],
    notes: notesOn(comparison, request.reversed),
  };
}
