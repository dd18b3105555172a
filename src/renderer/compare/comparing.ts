import { useSessionStorage } from '@mantine/hooks';
import type { ComparisonRequest, FacePick, Grouping } from '../../contracts/comparison.ts';
import type { FrameFilter } from '../../contracts/library.ts';
import { unitOf, type Measure } from '../../core/metrics/measures.ts';
import type { Outputs } from '../api/client.ts';
import { OTHER_LOOKS, runLooks } from '../canvas/looks.ts';
import type { Look } from '../canvas/markers.ts';

export type Comparison = Outputs['compare']['runs'];
type Named = Pick<Comparison['runs'][number], 'name' | 'kind'>;

export const TABS = ['scores', 'points', 'subjects', 'groups', 'yaw', 'corrections'] as const;

/** How the user has set the screen up. It outlives a visit to another screen. */
export interface Setup {
  /** Compared while no run is ticked. */
  authors?: [string, string];
  filter: FrameFilter;
  measure: Measure;
  tab: (typeof TABS)[number];
  sideBySide: boolean;
  worstFirst: boolean;
  by?: Grouping;
  /** It holds for the request that `of` spells out. */
  browsing?: { of: string } & Browsing;
}

/** Which faces are shown, and the place among them. */
export interface Browsing extends Omit<FacePick, 'measure' | 'row'> {
  row?: FacePick['row'] & { name: string };
  index: number;
}

export function useSetup(libraryDir: string): [Setup, (change: Partial<Setup>) => void] {
  const [setup, setSetup] = useSessionStorage<Setup>({
    key: `compare:${libraryDir}`,
    defaultValue: { filter: {}, measure: 'nme', tab: 'scores', sideBySide: false, worstFirst: false },
    getInitialValueInEffect: false,
  });
  return [setup, (change) => setSetup((current) => ({ ...current, ...change }))];
}

export interface Badge {
  name: string;
  /** Fits a column's head, and differs from the others'. */
  short: string;
  look: Look;
}

/** What every part of a comparison is given. */
export interface Comparing {
  request: ComparisonRequest;
  comparison: Comparison;
  badges: Badge[];
  setup: Setup;
  change: (change: Partial<Setup>) => void;
  browsing: Browsing;
  /** Goes back to the first face, unless it is given another. */
  browse: (change: Partial<Browsing>) => void;
}

export const KIND_NAMES = {
  sdm: 'SDM',
  adaptive: 'Adaptive',
  aam: 'AAM',
  imported: 'Imported',
  person: 'Person',
};

/** Green and red are kept for our own two methods, while other looks last. */
export function badgesOf(contenders: readonly Named[]): Badge[] {
  const [sdm, adaptive] = runLooks([{ adaptive: false }, { adaptive: true }]);
  const thesis: Partial<Record<Named['kind'], Look>> = { sdm, adaptive };
  const spare = [...OTHER_LOOKS, sdm!];
  return contenders.map((contender) => {
    const { name, kind } = contender;
    const alike = contenders.filter((other) => other.kind === kind);
    const number = alike.length > 1 ? ` ${alike.indexOf(contender) + 1}` : '';
    return {
      name,
      short: kind === 'imported' || kind === 'person' ? name : KIND_NAMES[kind] + number,
      look: (alike[0] === contender && thesis[kind]) || spare.shift()!,
    };
  });
}

export function figure(value: number, measure: Measure, digits = 2): string {
  return (value * unitOf(measure).factor).toFixed(digits);
}

export function withUnit(value: number, measure: Measure, digits = 2): string {
  return figure(value, measure, digits) + (measure === 'nme' ? '%' : ' px');
}

/** A small difference gets a third decimal, so that it does not read as none. */
export function signed(value: number, measure: Measure): string {
  const size = Math.abs(value);
  const text = figure(size, measure, size * unitOf(measure).factor < 0.01 ? 3 : 2);
  return Number(text) === 0 ? '0.00' : (value > 0 ? '+' : '−') + text;
}

export function intervalText(interval: readonly number[] | null, measure: Measure): string {
  return interval ? interval.map((end) => signed(end, measure)).join(' to ') : 'no interval';
}
