import type { MarkerStyle } from '../../core/report/markers.ts';

/** From cool to warm, so that ordered classes read as a scale. */
const STYLES: MarkerStyle[] = [
  { colour: '#5c7cfa', marker: 'square' },
  { colour: '#22b8cf', marker: 'diamond' },
  { colour: '#868e96', marker: 'circle' },
  { colour: '#f5a300', marker: 'triangle' },
  { colour: '#f0564a', marker: 'cross' },
];

export function classStyle(classes: readonly string[], name: string): MarkerStyle {
  return STYLES.at(classes.indexOf(name) % STYLES.length)!;
}
