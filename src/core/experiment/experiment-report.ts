import type { CedCurve } from '../metrics/error-distribution.ts';
import { pointGroups, type PointGroup } from '../metrics/error-metrics.ts';
import { cedFigure, type Figure } from '../report/figure.ts';
import { ADAPTIVE_STYLE, SDM_STYLE } from '../report/marker-styles.ts';
import type { Report, ReportTable } from '../report/report.ts';
import { firstNames, namedSubjects, plural } from '../wording.ts';
import { MAX_ERROR, type GroupResult } from './grid-scores.ts';
import { learningCurve } from './learning-curve.ts';
import type { ExperimentRecord, ExperimentResult, ExperimentSettings } from './result.ts';

const LISTED_NAMES = 20;

const NOUNS: Record<PointGroup, string> = {
  all: 'landmark',
  eyeCorners: 'eye corner',
  mouthCorners: 'mouth corner',
};

/** A group keeps the thesis's number even if an earlier one is absent. */
function numberOf(group: PointGroup): number {
  return pointGroups.indexOf(group) + 1;
}

function methodText({ method, labels, c, alpha, stages }: ExperimentSettings): string {
  if (method === 'auto') return labels ? 'auto, learning from labels' : 'auto, reading no label';
  const name = {
    'opium-light': `OPIUM-Light (c = ${c})`,
    opium: 'OPIUM',
    'opium-dynamic': `OPIUM-Dynamic (α = ${alpha})`,
  }[method];
  return `${name}${stages ? ` on stages ${stages.join(', ')}` : ''}, which reads no label`;
}

function tableOf({ group, points, rmse }: GroupResult, result: ExperimentResult): ReportTable {
  const columns = [...result.repeats.keys()];
  const best = columns.map((column) => Math.min(...rmse.map((row) => row[column]!)));
  return {
    name: `table-${numberOf(group)}`,
    caption: `Table ${numberOf(group)}. Mean RMSE of ${plural(points, NOUNS[group])}, in canonical pixels`,
    corner: 'τ',
    columns: result.repeats.map((repeats) => `J = ${repeats}`),
    rows: rmse.map((values, row) => ({
      label: String(result.imageCounts[row]),
      values,
      marked: columns.filter((column) => values[column] === best[column]),
    })),
    digits: 4,
  };
}

/** The adapted row that does best at J = 1, which is the one that the thesis draws. */
function bestAdaptedRow({ rmse }: GroupResult): number {
  const errors = rmse.slice(1).map((row) => row[0]!);
  return 1 + errors.indexOf(Math.min(...errors));
}

/** Drops the second half of the axis if nothing happens there. */
function zoomed(curves: CedCurve[]): CedCurve[] {
  const middle = curves[0]!.shares.length >> 1;
  const settled = curves.every(
    ({ shares }) => shares[middle]! > 0 && shares[middle]! >= 0.99 * shares.at(-1)!,
  );
  if (!settled) return curves;
  return curves.map(({ errors, shares }) => ({
    errors: errors.slice(0, middle + 1),
    shares: shares.slice(0, middle + 1),
  }));
}

function figureOf(scores: GroupResult, result: ExperimentResult): Figure {
  const { group, points, curves } = scores;
  const row = bestAdaptedRow(scores);
  const [sdm, adaptive] = zoomed([curves[0]!, curves[row]!]);
  return cedFigure(
    {
      name: `figure-${numberOf(group)}`,
      caption: `Figure ${numberOf(group)}. Cumulative error distribution (CED) of ${plural(points, NOUNS[group])}, J = 1`,
      x: { title: `RMSE, px (${result.normaliser}: ${result.canonicalLength} px)` },
    },
    [
      { name: 'SDM', markerStyle: SDM_STYLE, dotted: true, curve: sdm! },
      { name: `Adaptive, τ = ${result.imageCounts[row]}`, markerStyle: ADAPTIVE_STYLE, curve: adaptive! },
    ],
  );
}

function conclusion({ groups: [all], imageCounts }: ExperimentResult): string {
  const row = bestAdaptedRow(all!);
  const change = all!.rmse[row]![0]! / all!.rmse[0]![0]! - 1;
  const size = `${Math.abs(100 * change).toFixed(1)} %`;
  return change < 0
    ? `At J = 1, adapting on ${plural(imageCounts[row]!, 'image')} did best: it lowered the root-mean-square error (RMSE) by ${size}.`
    : `At J = 1, adaptation did not help: even at its best, τ = ${imageCounts[row]}, it raised the root-mean-square error (RMSE) by ${size}.`;
}

function controlNote({ rmse, control }: GroupResult, largest: number): string {
  if (!control) return 'There is no control, as it needs a second subject.';
  const [own, other] = [rmse, control].map((rows) =>
    (100 * (rows.at(-1)![0]! / rmse[0]![0]! - 1)).toFixed(1),
  );
  return (
    `At τ = ${largest} the RMSE changed by ${own} % with a subject's own images, and by ${other} % with somebody ` +
    "else's. Whatever the control gains is not specific to the person."
  );
}

function trainingNotes({ model, teacher, options, result }: ExperimentRecord): string[] {
  const who = result.teacherChecked ? `${model} or its teacher ${teacher}` : model;
  const { trainedOn, sameName, modelNamesSubjects } = result;
  const notes = [];
  if (teacher && options.method === 'auto' && !options.labels && !result.teacherChecked)
    notes.push(
      `Not checked: whether the teacher ${teacher} was trained on these subjects. Run the experiment again.`,
    );
  if (trainedOn.length > 0)
    notes.push(
      `${who} was trained on ${namedSubjects(trainedOn, LISTED_NAMES)} of these, so these scores are optimistic.`,
    );
  if (sameName.length > 0)
    notes.push(
      `${who} may have been trained on ${namedSubjects(sameName, LISTED_NAMES)} of these: its data had the same names.`,
    );
  if (notes.length > 0) return notes;
  return modelNamesSubjects
    ? [`None of the scored subjects is among those that ${who} was trained on.`]
    : [
        `${model} is not known to have been trained on any of these subjects; its training data has no subject names.`,
      ];
}

function notesOf(record: ExperimentRecord): string[] {
  const { imageCounts, groups, leftOut, assumedSubjects, notFound, lostFits, canonicalLength } =
    record.result;
  const largest = imageCounts.at(-1)!;
  const absent = pointGroups.filter((name) => !groups.some(({ group }) => group === name));
  return [
    conclusion(record.result),
    2 * largest <= record.options.maxImages &&
      `The data allowed τ up to ${largest}: most subjects have no more than ${2 * largest} sampled frames.`,
    ...[...Map.groupBy(leftOut, ({ reason }) => reason)].map(
      ([reason, subjects]) =>
        `Left out ${namedSubjects(
          subjects.map(({ subject }) => subject),
          LISTED_NAMES,
        )}: ${reason}`,
    ),
    assumedSubjects.length > 0 &&
      `Frames that name no subject were taken as one person's, in ${firstNames(assumedSubjects, LISTED_NAMES)}.`,
    notFound > 0 &&
      `The face was not found in ${plural(notFound, 'test frame')}: a failure in every curve, and in no mean.`,
    lostFits > 0 &&
      `Adaptation diverged in ${plural(lostFits, 'fit')}; each counts as an error of ${MAX_ERROR * canonicalLength} px.`,
    record.options.method === 'auto' && controlNote(groups[0]!, largest),
    ...trainingNotes(record),
    ...absent.map(
      (group) =>
        `There is no table or figure ${numberOf(group)}: the model and the labels share no ${NOUNS[group]}.`,
    ),
    'Each CED shows the τ that did best at J = 1 on the test frames.',
  ].filter((note) => note !== false);
}

/** The thesis's tables 1 to 3 and figures 1 to 3 and, for `auto`, its learning curve. Each figure draws the table of its number. */
export function experimentReport(record: ExperimentRecord): Report {
  const { data, model, teacher, boxes, options, result } = record;
  const curve = options.method === 'auto' ? learningCurve(record) : undefined;
  return {
    title: `Adapting ${model} to ${firstNames(data, LISTED_NAMES)}`,
    facts: [
      ['Method', methodText(options) + (teacher && !options.labels ? `, taught by ${teacher}` : '')],
      ['Sample', `up to ${plural(options.frames, 'frame')} of each sequence, seed ${options.seed}`],
      ['Images adapted on', `τ = ${result.imageCounts.join(', ')}`],
      ['Repeats of the fit', `J = ${result.repeats.join(', ')}`],
      [
        'Test set',
        `${plural(result.testFrames, 'frame')} of ${plural(result.subjects.length, 'subject')}, ` +
          'the same in every cell; no cell adapted on any',
      ],
      ['Starts', boxes ? `the boxes in ${boxes}` : 'found in the images, without labels'],
      [
        'RMSE',
        `root-mean-square error, in canonical pixels (${result.normaliser}: ${result.canonicalLength} px)`,
      ],
    ],
    filter: record.chosen,
    notes: notesOf(record),
    tables: [...result.groups.map((group) => tableOf(group, result)), ...(curve ? [curve.table] : [])],
    figures: [...result.groups.map((group) => figureOf(group, result)), ...(curve ? [curve.figure] : [])],
  };
}
