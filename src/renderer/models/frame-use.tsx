import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { count, counted } from '../../core/wording.ts';
import { trpc } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { LinkButton, ScrollingTable } from '../app/layout.tsx';
import { useLeaveFor } from '../forms/dialogs.tsx';

/** The frames that a personal model learnt from, and those that it refused. */
export function FrameUse({
  model,
  subjectId,
}: {
  model: string;
  subjectId: number;
}): ReactElement | undefined {
  const leaveFor = useLeaveFor();
  const { data: use } = useQuery(trpc.models.frames.queryOptions({ model }));
  if (!use) return undefined;
  const { used, refused, frames } = use;
  const body = frames.map(({ refusal, ...frame }) => [
    <LinkButton
      key="name"

      onClick={() => leaveFor({ screen: 'annotate', filter: { subjectIds: [subjectId] }, frameId: frame.id })}
    >
      {frameName(frame)}
    </LinkButton>,
    refusal === null ? 'Used' : `Refused. ${refusal}`,
  ]);
  return (
    <>
      <Text size="xs">
        {counted(used, 'frame')} used, {count(refused)} refused
        {frames.length < used + refused && `; ${count(frames.length)} are listed`}.
      </Text>
      {frames.length > 0 && <ScrollingTable layout="fixed" head={['Frame', 'Outcome']} body={body} />}
    </>
  );
}
