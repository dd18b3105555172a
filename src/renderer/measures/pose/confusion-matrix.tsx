import type { ReactElement } from 'react';
import { Table, UnstyledButton } from '@mantine/core';
import { POSE_CLASSES, type PoseClass } from '../../../core/head-geometry/angles.ts';
import { classesOrNone } from '../../../core/measures/interface/measure.ts';
import { POSE_CLASS } from '../../../core/measures/pose/measure.ts';
import { sum } from '../../../core/numbers.ts';
import { count, counted } from '../../../core/wording.ts';
import { className } from '../readings.ts';

const ESTIMATES = classesOrNone(POSE_CLASS);

interface Props {
  caption: string;
  confusion: number[][];
  onPick: (truth: PoseClass, estimate: string) => void;
}

/** A cell is shaded by its share of the row. */
export function ConfusionMatrix({ caption, confusion, onPick }: Props): ReactElement {
  return (
    <Table captionSide="top" layout="fixed" verticalSpacing={0} horizontalSpacing={0} withRowBorders={false}>
      <Table.Caption ta="left" fz="xs" fw={600} c="inherit">
        {caption}
      </Table.Caption>
      <Table.Thead>
        <Table.Tr>
          <Table.Th scope="col" w={96}>
            True class
          </Table.Th>
          {ESTIMATES.map((name) => (
            <Table.Th key={name} scope="col" ta="center" fz={11} lh={1.2} pb={3}>
              {className(name)}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody className="figures">
        {POSE_CLASSES.map((truth, row) => (
          <Table.Tr key={truth}>
            <Table.Th scope="row">{className(truth)}</Table.Th>
            {ESTIMATES.map((estimate, column) => {
              const frames = confusion[row]![column]!;
              const hue = `var(--mantine-color-${row === column ? 'teal' : 'orange'}-6)`;
              const strength = 10 + (40 * frames) / sum(confusion[row]!);
              return (
                <Table.Td key={estimate} ta="center" h={26} c={frames ? undefined : 'dimmed'}>
                  {frames ? (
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
                  ) : (
                    0
                  )}
                </Table.Td>
              );
            })}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
