import { Group, Stack, Text } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import type { FrameSummary } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { Note } from '../app/layout.tsx';
import { Thumbnail } from '../canvas/thumbnail.tsx';

interface Props {
  rank: number;
  frame: FrameSummary;

  reason: string;
  /** The buttons at the end of the row. */
  children: ReactNode;
}

/** One frame of a ranked list, with why it is there. */
export function FrameRow({ rank, frame, reason, children }: Props): ReactElement {
  return (
    <Group component="li" gap="sm" wrap="nowrap" className="outlined" p={4} pr="sm">
      <Text size="sm" c="dimmed" miw={28} ta="right" className="figures">
        {rank}
      </Text>
      <Thumbnail frame={frame} side={72} />
      <Stack gap={0} flex={1} miw={0}>
        <Text size="sm" fw={600} truncate>
          {frameName(frame)}
        </Text>
        <Note truncate>{[frame.dataset, frame.subject].filter(Boolean).join(' · ')}</Note>
        <Text size="sm">{reason}</Text>
      </Stack>
      {children}
    </Group>
  );
}
