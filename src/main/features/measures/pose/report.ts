import { POSE_CLASSES } from '../../../../core/head-geometry/angles.ts';
import { classesOrNone } from '../../../../core/measures/interface/measure.ts';
import { ANGLES, POSE_CLASS } from '../../../../core/measures/pose/measure.ts';
import { MISSED, share } from '../../../../core/measures/pose/pose-tally.ts';
import { sum } from '../../../../core/numbers.ts';
import type { Report, ReportTable } from '../../../../core/report/report.ts';
import type { PoseComparison } from './scores.ts';

type Row = ReportTable['rows'][number];

function percentRow(label: string, shares: (number | null)[]): Row {
  return { label, values: shares.map((value) => value && 100 * value), marked: [] };
}

function occurrenceTable({ methods, frames }: PoseComparison): ReportTable {
  return {
    name: 'estimated-classes',
    caption: 'Occurrence of the estimated classes (%)',
    corner: 'Class',
    columns: methods.map(({ method }) => method),
    rows: classesOrNone(POSE_CLASS).map((name, i) =>
      percentRow(
        i === MISSED ? 'no head' : name,
        methods.map(({ estimated }) => share(estimated[i]!, frames)),
      ),
    ),
    digits: 1,
  };
}

/** The paper's table, with a column for each method. */
function successTable({ methods, withTruth }: PoseComparison): ReportTable {
  return {
    name: 'success',
    caption: 'Occurrence and success by true class (%)',
    corner: 'True class',
    columns: ['Occurrence', ...methods.map(({ method }) => method)],
    rows: [
      ...POSE_CLASSES.map((name, i) =>
        percentRow(name, [
          share(sum(methods[0]!.confusion[i]!), withTruth),
          ...methods.map(({ success }) => success[i]!),
        ]),
      ),
      percentRow('Mean of the classes', [null, ...methods.map(({ meanSuccess }) => meanSuccess)]),
      percentRow('All frames', [1, ...methods.map(({ accuracy }) => accuracy)]),
    ],
    digits: 1,
  };
}

function confusionTable({ method, confusion }: PoseComparison['methods'][number]): ReportTable {
  return {
    name: `confusion-${method}`,
    caption: `Frames by the class that ${method} gave them`,
    corner: 'True class',
    columns: [...POSE_CLASSES, 'no head'],
    rows: POSE_CLASSES.map((label, i) => ({ label, values: confusion[i]!, marked: [] })),
    digits: 0,
  };
}

function angleTable({ methods }: PoseComparison): ReportTable {
  return {
    name: 'angle-errors',
    caption: 'Mean absolute error (degrees)',
    corner: 'Angle',
    columns: [...methods.map(({ method }) => method), ...methods.map(({ method }) => `Heads, ${method}`)],
    rows: ANGLES.filter((angle) => methods.some(({ angles }) => angles[angle].count > 0)).map((label) => {
      const scores = methods.map(({ angles }) => angles[label]);
      return {
        label,
        values: [...scores.map(({ error }) => error), ...scores.map(({ count }) => count)],
        marked: [],
      };
    }),
    digits: 2,
    wholeColumns: methods.length,
  };
}

/** All tables but the confusion matrices. */
export function summaryTables(comparison: PoseComparison): ReportTable[] {
  const success = comparison.withTruth > 0 ? [successTable(comparison)] : [];
  return [...success, angleTable(comparison), occurrenceTable(comparison)].filter(
    ({ rows }) => rows.length > 0,
  );
}

export function poseReport(comparison: PoseComparison): Report {
  const { datasets, filter, frames, withTruth, methods, warnings, notes } = comparison;
  return {
    title: 'Head pose',
    facts: [
      ['Data', datasets.join(', ')],
      ['Frames', String(frames)],
    ],
    filter,
    notes: [...warnings, ...notes],
    tables: [...summaryTables(comparison), ...(withTruth > 0 ? methods.map(confusionTable) : [])],
    figures: [],
  };
}
