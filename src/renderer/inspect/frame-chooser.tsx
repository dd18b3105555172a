import type { ReactElement } from 'react';
import { Stack, Text, UnstyledButton } from '@mantine/core';
import { clamp } from '../../core/numbers.ts';
import type { FrameSummary } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { Stepper } from '../canvas/stepper.tsx';
import { Thumbnail } from '../canvas/thumbnail.tsx';
import { reveal } from '../schemes/focus.ts';

interface Props {
  /** Those of the `total` from `offset` on. */
  frames: readonly FrameSummary[];
  offset: number;
  total: number;
  shown: FrameSummary;
  index: number;
  onIndex: (index: number) => void;
}

/** The picture that is being fitted, over the names of its neighbours. */
export function FrameChooser({ frames, offset, total, shown, index, onIndex }: Props): ReactElement {
  const step = (by: number): void => onIndex(clamp(index + by, 0, total - 1));
  return (
    <>
      <Stack align="center" gap={4} pb={4} flex="none">
        <Thumbnail frame={shown} side={166} />
        <Stepper index={index} total={total} onStep={step} />
      </Stack>
      <section className="scrolls frame-names" aria-label="Frames">
        {frames.map((frame, place) => (
          <div
            key={frame.id}
            ref={frame === shown ? reveal : undefined}
            className="item"
            data-active={frame === shown}
          >
            <UnstyledButton
              className="item-main"
              tabIndex={frame === shown ? 0 : -1}
              aria-pressed={frame === shown}
              onClick={() => onIndex(offset + place)}
            >
              <Text inherit truncate title={frameName(frame)}>
                {frameName(frame)}
              </Text>
            </UnstyledButton>
          </div>
        ))}
      </section>
    </>
  );
}
