import type { ReactElement } from 'react';
import { MarkerIcon } from '../canvas/marker-icon.tsx';
import type { Badge } from './comparing.ts';

export function BadgeName({ name, short, look, width }: Badge & { width?: number }): ReactElement {
  return (
    <span className="compare-name" title={name} style={{ maxWidth: width, marginLeft: width && 'auto' }}>
      <MarkerIcon {...look} /> {short}
    </span>
  );
}
