import type { ReactElement } from 'react';
import { Group, Text, UnstyledButton } from '@mantine/core';
import type { FrameFilter } from '../../contracts/library.ts';
import { span } from '../../core/shapes/scheme.ts';
import { frameName } from '../app/format.ts';
import { Stepper } from '../canvas/stepper.tsx';
import { Thumbnail } from '../canvas/thumbnail.tsx';
import { useFramesAt } from '../library/frame-pages.ts';
import { reveal } from '../schemes/attention.ts';

const LISTED = 100;

interface Props {
  filter: FrameFilter;
  total: number;
  index: number;
  onIndex: (index: number) => void;
}

/** The picture that is being fitted, over the names of its neighbours. */
export function FrameChooser({ filter, total, index, onIndex }: Props): ReactElement {
  const first = index - (index % LISTED);
  const last = Math.min(total, first + LISTED) - 1;
  const frameAt = useFramesAt(filter, first, last);
  const shown = frameAt(index);
  const step = (by: number): void => onIndex(Math.max(0, Math.min(total - 1, index + by)));
  return (
    <>
      <Group justify="center" gap={4} pb={4} h={204} flex="none">
        {shown && <Thumbnail frame={shown} side={166} />}
        <Group w="100%" justify="center" mt="auto">
          <Stepper index={index} total={total} onStep={step} />
        </Group>
      </Group>
      <section className="scrolls frame-names" aria-label="Frames">
        {span(first, last).map((place) => {
          const frame = frameAt(place);
          const active = place === index;
          return (
            frame && (
              <div key={frame.id} ref={active ? reveal : undefined} className="item" data-active={active}>
                <UnstyledButton
                  className="item-main"
                  tabIndex={active ? 0 : -1}
                  aria-pressed={active}
                  onClick={() => onIndex(place)}
                >
                  <Text inherit truncate title={frameName(frame)}>
                    {frameName(frame)}
                  </Text>
                </UnstyledButton>
              </div>
            )
          );
        })}
      </section>
    </>
  );
}
