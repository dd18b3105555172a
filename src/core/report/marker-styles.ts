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
];

/** As many runs as always have a look each. */
export const MAX_RUNS = OTHER_STYLES.length + 1;

/** As in the thesis, the first generic run is green and the first adaptive one red. */
export function runStyles(runs: readonly { adaptive: boolean }[]): MarkerStyle[] {
  let others = 0;
  return runs.map(({ adaptive }, index) => {
    const first = runs.findIndex((run) => run.adaptive === adaptive) === index;
    if (first) return adaptive ? ADAPTIVE_STYLE : SDM_STYLE;
    return OTHER_STYLES[others++ % OTHER_STYLES.length]!;
  });
}
