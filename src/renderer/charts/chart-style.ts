import type { LabelProps } from 'recharts';

const TEXT = { fill: 'var(--mantine-color-dimmed)', fontSize: 11 };

export const AXIS = { stroke: 'var(--mantine-color-dimmed)', tick: TEXT, tickLine: false };
export const GRID = { stroke: 'var(--line)' };
export const TOOLTIP = {
  isAnimationActive: false,
  itemStyle: { color: 'var(--mantine-color-text)', padding: 0 },
  contentStyle: {
    background: 'var(--mantine-color-body)',
    border: '1px solid var(--line)',
    borderRadius: 4,
    fontSize: 12,
  },
};

export function axisTitle(value: string, axis: 'x' | 'y'): LabelProps {
  return axis === 'x'
    ? { ...TEXT, value, position: 'insideBottom', offset: -6 }
    : { ...TEXT, value, position: 'insideLeft', angle: -90, textAnchor: 'middle', offset: 10 };
}
