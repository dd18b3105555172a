import { UnstyledButton } from '@mantine/core';
import type { ReactElement } from 'react';
import { POSE_CLASSES, type PoseClass } from '../../../core/head-geometry/angles.ts';
import { classesOrNone } from '../../../core/measures/interface/measure.ts';
import { POSE_CLASS } from '../../../core/measures/pose/measure.ts';
import { sum } from '../../../core/numbers.ts';
import { count, counted } from '../../../core/wording.ts';
import { FigureTable, type Cell } from '../../charts/figure-table.tsx';
import { className } from '../readings.ts';

const ESTIMATES = classesOrNone(POSE_CLASS);

interface Props {
  caption: string;
  confusion: number[][];
  onPick: (truth: PoseClass, estimate: string) => void;
}

/** A cell is shaded by its share of the row. */
export function ConfusionMatrix({ caption, confusion, onPick }: Props): ReactElement {
  const cell = (row: number, estimate: string, column: number): Cell => {
    const truth = POSE_CLASSES[row]!;
    const frames = confusion[row]![column]!;
    const hue = `var(--mantine-color-${row === column ? 'teal' : 'orange'}-6)`;
    const strength = 10 + (40 * frames) / sum(confusion[row]!);
    if (!frames) return { children: 0, ta: 'center', h: 26, c: 'dimmed' };
    return (
      <UnstyledButton
        w="100%"
        h={26}
        display="block"
        ta="center"
        fz="inherit"
        bg={`color-mix(in srgb, ${hue} ${strength}%, transparent)`}
        title={`Show ${counted(frames, 'frame')}: truly ${truth}, estimated ${className(estimate).toLowerCase()}`}
        onClick={() => onPick(truth, estimate)}
      >
        {count(frames)}
      </UnstyledButton>
    );
  };
  return (
    <FigureTable
      caption={caption}
      layout="fixed"
      verticalSpacing={0}
      horizontalSpacing={0}
      withRowBorders={false}
      corner={{ children: 'True class', w: 96 }}
      columns={ESTIMATES.map((name) => ({ children: className(name), ta: 'center', fz: 11, lh: 1.2, pb: 3 }))}
      rows={POSE_CLASSES.map((truth, row) => [
        className(truth),
        ...ESTIMATES.map((estimate, column) => cell(row, estimate, column)),
      ])}
      rowHeading={{ className: 'figures' }}
    />
  );
}
