import type { ReactElement } from 'react';
import { Badge, Stack } from '@mantine/core';
import {
  IconCircleCheckFilled,
  IconCircleDashed,
  IconFileImport,
  IconPencil,
  IconSparkles,
  type Icon,
} from '@tabler/icons-react';
import { SOURCE_FLAGS } from '../../contracts/filter-conditions.ts';
import type { FrameStatus } from '../../contracts/library.ts';
import { capitalised } from '../../core/wording.ts';
import type { FrameSummary } from '../api/client.ts';

const STATUSES: Record<FrameStatus, { colour: string; icon: Icon }> = {
  unlabelled: { colour: 'gray', icon: IconCircleDashed },
  imported: { colour: 'gray', icon: IconFileImport },
  predicted: { colour: 'grape', icon: IconSparkles },
  corrected: { colour: 'blue', icon: IconPencil },
  approved: { colour: 'teal', icon: IconCircleCheckFilled },
};

export function StatusIcon({ status }: { status: FrameStatus }): ReactElement {
  const { colour, icon: Glyph } = STATUSES[status];
  return (
    <Glyph
      size={13}
      color={`var(--mantine-color-${colour}-6)`}
      style={{ flex: 'none' }}
      title={capitalised(status)}
    />
  );
}

export function StatusBadge({ status }: { status: FrameStatus }): ReactElement {
  return (
    <Badge color={STATUSES[status].colour} flex="none">
      {capitalised(status)}
    </Badge>
  );
}

export function flagsOf(frame: FrameSummary): string[] {
  const flags = [
    frame.missing && SOURCE_FLAGS.missing,
    frame.changed && SOURCE_FLAGS.changed,
    frame.fault && SOURCE_FLAGS.broken,
    frame.excluded && 'Excluded',
  ];
  return flags.filter((flag) => flag) as string[];
}

/** Tags, and groups as in "glasses: yes". */
export function markNames({ tags, groups }: Pick<FrameSummary, 'tags' | 'groups'>): string[] {
  return [...tags, ...Object.entries(groups).map(([name, value]) => `${name}: ${value}`)];
}

export function FrameFlags({ frame }: { frame: FrameSummary }): ReactElement | null {
  const flags = flagsOf(frame);
  const { tags } = frame;
  if (flags.length + tags.length === 0) return null;
  return (
    <Stack gap={3} className="cell-flags" maw="80%">
      {flags.map((flag) => (
        <Badge key={flag} variant="filled" color="orange.9" size="xs">
          {flag}{' '}
        </Badge>
      ))}
      {tags.length > 0 && (
        <Badge variant="filled" color="dark.6" size="xs" tt="none" maw="100%" title={tags.join(', ')}>
          {tags.join(', ')}{' '}
        </Badge>
      )}
    </Stack>
  );
}
