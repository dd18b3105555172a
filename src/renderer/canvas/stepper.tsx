import { Group, Text } from '@mantine/core';
import { IconChevronLeft, IconChevronRight } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { count } from '../../core/wording.ts';
import { IconButton } from '../forms/buttons.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';

interface Props {
  index: number;
  total: number;
  onStep: (step: -1 | 1) => void;
}

/** Previous and next, by button and by arrow key. `onStep` must ignore steps past either end. */
export function Stepper({ index, total, onStep }: Props): ReactElement {
  useShortcuts({ ArrowLeft: () => onStep(-1), ArrowRight: () => onStep(1) });
  return (
    <Group gap={2} wrap="nowrap" flex="none" data-repeats>
      <IconButton label="Previous frame" keys="←" icon={IconChevronLeft} onClick={() => onStep(-1)} />
      <Text size="xs" className="figures">
        {count(Math.min(index + 1, total))} of {count(total)}
      </Text>
      <IconButton label="Next frame" keys="→" icon={IconChevronRight} onClick={() => onStep(1)} />
    </Group>
  );
}
