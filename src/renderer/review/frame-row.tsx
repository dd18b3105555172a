import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import type { FrameSummary } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { Note } from '../app/layout.tsx';
import { Thumbnail } from '../canvas/thumbnail.tsx';
import { useLeaveFor } from '../forms/dialogs.tsx';

interface Props {
  rank: number;
  frame: FrameSummary;

  reason: string;
  /** The frames that Annotate steps through when this one is opened. */
  filter: FrameFilter;
  /** What stands before the Open button. */
  children: ReactNode;
}

/** One frame of a ranked list, with why it is there. */
export function FrameRow({ rank, frame, reason, filter, children }: Props): ReactElement {
  const leaveFor = useLeaveFor();
  const open = (): void => leaveFor({ screen: 'annotate', filter, frameId: frame.id, openedAt: Date.now() });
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
      <Button variant="light" flex="none" aria-label={`Open ${frameName(frame)}`} onClick={open}>
        Open
      </Button>
    </Group>
  );
}
