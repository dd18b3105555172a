import type { ReactElement } from 'react';
import { MarkerIcon } from '../canvas/markers.tsx';
import type { LegendEntry } from './compare-state.ts';

export function SourceName({
  name,
  short,
  markerStyle,
  width,
}: LegendEntry & { width?: number }): ReactElement {
  return (
    <span className="compare-name" title={name} style={{ maxWidth: width, marginLeft: width && 'auto' }}>
      <MarkerIcon {...markerStyle} /> {short}
    </span>
  );
}
