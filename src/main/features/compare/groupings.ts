import { groupingName, type Grouping } from '../../../contracts/comparison.ts';
import { binOf, classesOrNone, NO_FACE } from '../../../core/measures/interface/measure.ts';
import { fieldOf } from '../../../core/measures/registry.ts';
import { yieldToEventLoop } from '../../store/event-loop.ts';
import { METADATA_PREFIX } from '../../store/frame-columns.ts';
import type { Library } from '../../store/library.ts';
import type { Value } from '../../store/packed-column.ts';
import { naturally } from '../../store/text-ranks.ts';
import { faceYaws } from '../measures/pose/face-yaws.ts';
import { columnValues, measuredValues } from './face-columns.ts';
import { memoise, type FaceTable } from './face-table.ts';

/** Numbers with more distinct values than this are gathered into ranges of about equally many faces. */
const MAX_PLAIN_NUMBERS = 16;
const RANGES = 8;

export interface FaceGroup {
  /** Its value as JSON; for a range, the greatest. */
  key: string;
  name: string;
  /** Rows of the table. */
  faces: number[];
}

type Valued = [value: Value | undefined, faces: number[]];

async function valuesOf(library: Library, table: FaceTable, by: Grouping): Promise<(Value | undefined)[]> {
  if (by.kind === 'subject') return Array.from(table.subjects, (id) => id || undefined);
  if (by.kind === 'sequence' || by.kind === 'dataset') return columnValues(library, table, by.kind);
  if (by.kind === 'metadata') return columnValues(library, table, METADATA_PREFIX + by.name);
  if (by.kind === 'measure') return measuredValues(library, table, by);
  if (by.kind === 'head-yaw') return (await faceYaws(library, table)).steps;
  const key = 'name' in by ? `${by.kind}:${by.name}` : by.kind;
  const inherited = new Map(
    library.tuples<[number, string]>('SELECT subject_id, value FROM subject_marks WHERE key = ?', key),
  );
  const own = await columnValues(library, table, key);
  return own.map((value, face) => value ?? inherited.get(table.subjects[face]!));
}

function namer(
  library: Library,
  by: Grouping,
  values: (Value | undefined)[],
): (value: Value | undefined) => string {
  if (by.kind === 'tag') return (value) => (value === undefined ? `not ${by.name}` : by.name);
  const none = `(no ${groupingName(by)})`;
  if (by.kind === 'head-yaw') return (value) => (value === undefined ? none : `${value}°`);
  if (by.kind === 'measure') return (value) => (value === NO_FACE ? 'no face found' : String(value ?? none));
  if (by.kind !== 'subject' && by.kind !== 'dataset') return (value) => String(value ?? none);
  const rows = library.tuples<[number, string, string | null]>(
    by.kind === 'dataset'
      ? 'SELECT datasets.id, name, NULL FROM json_each(?) JOIN datasets ON datasets.id = value'
      : `SELECT subjects.id, subjects.name, datasets.name FROM json_each(?) JOIN subjects ON subjects.id = value
         LEFT JOIN datasets ON datasets.id = dataset_id`,
    JSON.stringify(values),
  );
  const several = new Set(rows.map(([, , dataset]) => dataset)).size > 1;
  const names = new Map<unknown, string>(
    rows.map(([id, name, dataset]) => [id, several && dataset ? `${dataset}/${name}` : name]),
  );
  return (value) => names.get(value) ?? none;
}

/** Puts in place of each number the greatest of its range, if there are many. Returns the ranges' names. */
async function binByQuantile(values: (Value | undefined)[]): Promise<Map<unknown, string>> {
  const sorted = new Float64Array(values.filter((value) => typeof value === 'number')).sort();
  await yieldToEventLoop();
  if (sorted.filter((value, i) => value !== sorted[i - 1]).length <= MAX_PLAIN_NUMBERS) return new Map();
  const shares = Array.from({ length: RANGES }, (_, i) => Math.ceil(((i + 1) * sorted.length) / RANGES));
  const tops = [...new Set(shares.map((count) => sorted[count - 1]!))];
  values.forEach((value, face) => {
    if (typeof value === 'number') values[face] = tops.find((top) => value <= top);
  });
  await yieldToEventLoop();
  const brief = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(4)));
  const lows = tops.map((_, i) => sorted[i && sorted.lastIndexOf(tops[i - 1]!) + 1]!);
  return new Map(tops.map((top, i) => [top, [...new Set([lows[i]!, top].map(brief))].join(' to ')]));
}

/** Puts in place of each number the centre of its bin. Returns the bins' names. */
function binByWidth(values: (Value | undefined)[], width: number, unit: string): Map<unknown, string> {
  values.forEach((value, face) => {
    if (typeof value === 'number') values[face] = binOf(value, width);
  });
  return new Map([...new Set(values)].flatMap((bin) => (bin === undefined ? [] : [[bin, bin + unit]])));
}

/** The table's faces in groups, in natural order, with those that have no value last. */
export function faceGroups(library: Library, table: FaceTable, by: Grouping): Promise<FaceGroup[]> {
  return memoise(table, ['groups', by], async () => {
    const values = await valuesOf(library, table, by);
    const field = by.kind === 'measure' ? fieldOf(by) : undefined;
    const classes = field && 'classes' in field ? classesOrNone(field) : [];
    const ranged = by.kind === 'metadata' || by.kind === 'measure';
    const ranges =
      field && 'bins' in field && field.bins !== 'quantiles'
        ? binByWidth(values, field.bins.width, field.unit)
        : ranged
          ? await binByQuantile(values)
          : undefined;
    await yieldToEventLoop();
    const byValue = Map.groupBy(values.keys(), (face) => values[face]);
    await yieldToEventLoop();
    const isNumber = ([value]: Valued): boolean =>
      (ranged || by.kind === 'head-yaw') && typeof value === 'number';
    const numbers = [...byValue].filter(isNumber).sort(([a], [b]) => (a as number) - (b as number));
    const others = [...byValue].filter((one) => !isNumber(one) && one[0] !== undefined);
    const nameOf = namer(
      library,
      by,
      others.map(([value]) => value),
    );
    const group = ([value, faces]: Valued): FaceGroup => ({
      key: JSON.stringify(value ?? null),
      name: ranges?.get(value) ?? nameOf(value),
      faces,
    });
    const place = ({ key }: FaceGroup): number => classes.findIndex((name) => key === JSON.stringify(name));
    await yieldToEventLoop();
    return [
      ...numbers.map(group),
      ...others.map(group).sort((a, b) => place(a) - place(b) || naturally.compare(a.name, b.name)),
      ...(byValue.has(undefined) ? [group([undefined, byValue.get(undefined)!])] : []),
    ];
  });
}
