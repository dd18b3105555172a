import type { MarkerStyle } from './markers.ts';

export const LABEL_STYLE: MarkerStyle = { colour: '#5ccfff', marker: 'circle' };
export const SDM_STYLE: MarkerStyle = { colour: '#22b84f', marker: 'square' };
export const ADAPTIVE_STYLE: MarkerStyle = { colour: '#fa3e3e', marker: 'triangle' };
export const OTHER_STYLES: readonly MarkerStyle[] = [
  { colour: '#f5a300', marker: 'diamond' },
  { colour: '#b66dff', marker: 'cross' },
  { colour: '#f368b8', marker: 'plus' },
  { colour: '#5c7cfa', marker: 'diamond' },
  { colour: '#b08968', marker: 'cross' },
  { colour: '#868e96', marker: 'square' },
];

/** So many runs can always be given a style each. */
export const MAX_RUNS = OTHER_STYLES.length;

const RESERVED_STYLES: Partial<Record<string, MarkerStyle>> = { sdm: SDM_STYLE, adaptive: ADAPTIVE_STYLE };

/** Takes each run's kind. As in the thesis, the first generic SDM is green and the first adaptive run is red. */
export function sourceStyles(kinds: readonly string[]): MarkerStyle[] {
  let others = 0;
  return kinds.map(
    (kind, i) => (kinds.indexOf(kind) === i && RESERVED_STYLES[kind]) || OTHER_STYLES[others++ % MAX_RUNS]!,
  );
}

export function runStyles(runs: readonly { adaptive: boolean }[]): MarkerStyle[] {
  return sourceStyles(runs.map(({ adaptive }) => (adaptive ? 'adaptive' : 'sdm')));
}
