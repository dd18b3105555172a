import type { ReactElement } from 'react';
import { Table } from '@mantine/core';
import { NO_HEAD } from '../../contracts/measures.ts';
import { ANGLES } from '../../core/measures/pose/pose-tally.ts';
import { Heading } from '../app/facts.tsx';
import { capitalised } from '../app/format.ts';
import { className, degrees } from './pose/pose-text.ts';
import { useAnnotate, useEditor } from '../annotate/action-buttons.tsx';
import { ESTIMATES, readingOfPoints, trueReading } from './frame-readings.ts';
import { useStore } from '../app/store.ts';

/** The dataset's angles, each method's, and those of the face being edited. */
export function PosePanel(): ReactElement | undefined {
  const frame = useStore(useAnnotate().editor.navigator, (state) => state.frame);
  const face = useEditor(({ faces, active }) => faces[active]);
  const axes = useEditor((state) => state.axes);
  if (!frame || !(axes || Object.keys(frame.poses).length > 0)) return undefined;
  const rows = [
    { name: 'Dataset', reading: trueReading(frame) },
    ...ESTIMATES.map(({ name, read }) => ({ name, reading: read(frame) })),
    { name: 'Points', reading: face && readingOfPoints([face], frame) },
  ].flatMap(({ name, reading }) => (reading ? { name, ...reading } : []));
  return (
    <section className="section" aria-label="Head pose">
      <Heading>Head pose</Heading>
      {rows.length === 0 && (
        <span className="pose-note">None yet. Place a face, or estimate head pose in the library.</span>
      )}
      {rows.length > 0 && (
        <Table fz={11} verticalSpacing={1} horizontalSpacing={2} withRowBorders={false} className="figures">
          <Table.Thead c="dimmed">
            <Table.Tr>
              <Table.Td />
              {[...ANGLES, 'class'].map((name) => (
                <Table.Th key={name} scope="col" ta="right" fw={400}>
                  {capitalised(name)}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody ta="right">
            {rows.map(({ name, pose, poseClass }) => (
              <Table.Tr key={name}>
                <Table.Th scope="row" fw={500}>
                  {name}
                </Table.Th>
                {ANGLES.map((angle) => (
                  <Table.Td key={angle}>{pose[angle] === undefined ? '–' : degrees(pose[angle])}</Table.Td>
                ))}
                <Table.Td w={70}>{poseClass === undefined ? '–' : className(poseClass ?? NO_HEAD)}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
    </section>
  );
}
