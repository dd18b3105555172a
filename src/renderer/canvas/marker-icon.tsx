import type { ReactElement } from 'react';
import { markerOutline, type MarkerStyle } from '../../core/report/markers.ts';

export function MarkerIcon({ colour, marker }: MarkerStyle): ReactElement {
  return (
    <svg width={13} height={13} viewBox="-1.6 -1.6 3.2 3.2" className="marker-icon" aria-hidden>
      <path d={markerOutline(marker)} fill={colour} stroke="#0008" strokeWidth={0.2} />
    </svg>
  );
}
