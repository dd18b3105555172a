import type { ReactElement } from 'react';
import { markerOutline, type MarkerStyle } from '../../core/report/markers.ts';

export function MarkerIcon({ colour, marker }: MarkerStyle): ReactElement {
  return (
    <svg width={13} height={13} viewBox="-1.6 -1.6 3.2 3.2" className="marker-icon" aria-hidden>
      <path d={markerOutline(marker)} fill={colour} stroke="#0008" strokeWidth={0.2} />
    </svg>
  );
}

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
