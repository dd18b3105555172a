import type { ReactElement } from 'react';
import { Anchor, Table, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '../api/client.ts';
import { count, counted, frameName } from '../app/format.ts';
import { useStudio } from '../app/studio.tsx';

interface Props {
  model: string;
  subjectId: number;
  /** Called when a frame is opened. */
  onLeave?: () => void;
}

/** The frames that a personal model learnt from, and those that it refused. */
export function FrameUse({ model, subjectId, onLeave }: Props): ReactElement | undefined {
  const { go } = useStudio();
  const { data: use } = useQuery(trpc.models.frames.queryOptions({ model }));
  if (!use) return undefined;
  const { used, refused, frames } = use;
  const body = frames.map(({ refusal, ...frame }) => [
    <Anchor
      key="name"
      component="button"
      inherit
      ta="left"
      onClick={() => {
        onLeave?.();
        go({ screen: 'annotate', filter: { subjectIds: [subjectId] }, frameId: frame.id });
      }}
    >
      {frameName(frame)}
    </Anchor>,
    refusal === null ? 'Used' : `Refused. ${refusal}`,
  ]);
  return (
    <>
      <Text size="xs">
        {counted(used, 'frame')} used, {count(refused)} refused
        {frames.length < used + refused && `; ${count(frames.length)} are listed`}.
      </Text>
      {frames.length > 0 && (
        <Table.ScrollContainer type="native" minWidth={0} maxHeight={240} maw={720} className="outlined">
          <Table
            stickyHeader
            layout="fixed"
            className="wraps"
            data={{ head: ['Frame', 'What became of it'], body }}
          />
        </Table.ScrollContainer>
      )}
    </>
  );
}
