import type { ReactElement } from 'react';
import { clamp } from '../../core/numbers.ts';

interface Props {
  mean: number;
  interval: readonly number[] | null;
  /** The value at either end of the bar, with 0 between. */
  reach: number;
  colour: string;
}

/** One row of a forest plot. The dot is filled if the interval leaves out 0. */
export function IntervalBar({ mean, interval, reach, colour }: Props): ReactElement {
  const x = (value: number): string => `${50 + 45 * clamp(value / (reach || 1), -1.1, 1.1)}%`;
  const [low = 0, high = 0] = interval ?? [];
  return (
    <svg width="100%" height={38} display="block" aria-hidden>
      <line x1="50%" x2="50%" y2="100%" stroke="var(--mantine-color-dimmed)" strokeOpacity={0.6} />
      {interval && <line x1={x(low)} x2={x(high)} y1="50%" y2="50%" stroke={colour} strokeWidth={2} />}
      <circle
        cx={x(mean)}
        cy="50%"
        r={3.2}
        fill={low * high > 0 ? colour : 'var(--panel)'}
        stroke={colour}
        strokeWidth={1.5}
      />
    </svg>
  );
}
