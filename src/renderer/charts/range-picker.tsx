import { useState, type PointerEvent, type ReactElement } from 'react';
import { RangeSlider } from '@mantine/core';
import type { FacePick } from '../../contracts/comparison.ts';
import { clamp } from '../../core/numbers.ts';
import { MARGIN } from '../../core/report/draw-figure.ts';
import type { Figure } from '../../core/report/figure.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { Chart } from './chart.tsx';

interface Props {
  figure: Figure;
  /** The error at each of the figure's evenly spaced x values, in the unit of `range`. */
  errors: readonly number[];
  format: (error: number) => string;
  range: FacePick['range'];
  onPick: (range: FacePick['range']) => void;
}

type Steps = [number, number];

/** A CED on which a drag picks a range of errors and a click drops it. A slider does the same for the keyboard. */
export function RangePicker({ figure, errors, format, range, onPick }: Props): ReactElement {
  const [moving, setMoving] = useState<Steps>();
  const last = errors.length - 1;
  const stepOf = (error = errors[last]!): number => Math.round((error / errors[last]!) * last);
  const inOrder = ([a, b]: Steps): Steps => [Math.min(a, b), Math.max(a, b)];
  const shown: Steps | undefined = moving ? inOrder(moving) : range && [stepOf(range.from), stepOf(range.to)];
  // A range that reaches the end of the axis is open, and the whole axis is no range at all.
  const pick = ([from, to]: Steps): void => {
    setMoving(undefined);
    onPick(
      from === 0 && to === last ? undefined : { from: errors[from]!, to: to < last ? errors[to] : undefined },
    );
  };
  const stepAt = ({ clientX, currentTarget }: PointerEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return clamp(Math.round(((clientX - left) / width) * last), 0, last);
  };
  const brush = (plot: Box): ReactElement => (
    <>
      {shown && (
        <rect
          {...plot}
          x={plot.x + (plot.width * shown[0]) / last}
          width={(plot.width * (shown[1] - shown[0])) / last}
          fill="var(--mantine-primary-color-filled)"
          fillOpacity={0.2}
        />
      )}
      <rect
        {...plot}
        className="range-brush"
        fill="transparent"
        style={{ cursor: 'crosshair', touchAction: 'none' }}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          setMoving([stepAt(event), stepAt(event)]);
        }}
        onPointerMove={(event) => isDragging(event) && moving && setMoving([moving[0], stepAt(event)])}
        onPointerCancel={() => setMoving(undefined)}
        onPointerUp={(event) => {
          if (!isDragging(event) || !moving) return;
          pick(moving[0] === stepAt(event) ? [0, last] : inOrder([moving[0], stepAt(event)]));
        }}
      />
    </>
  );
  return (
    <>
      <Chart figure={figure} overlay={brush} />
      <RangeSlider
        size="xs"
        ml={MARGIN.left - 4}
        mr={MARGIN.right - 4}
        mb={4}
        flex="none"
        max={last}
        minRange={0}
        thumbSize={12}
        color={range ? undefined : 'gray'}
        thumbFromLabel="Least error of the faces shown"
        thumbToLabel="Greatest error of the faces shown"
        label={(step) => format(errors[step]!) + (step === last ? ' and over' : '')}
        value={shown ?? [0, last]}
        onKeyDown={(event) => event.key.startsWith('Arrow') && event.stopPropagation()}
        onChange={setMoving}
        onChangeEnd={pick}
      />
    </>
  );
}

/** False for a drag that began on the slider and strays over the chart. */
function isDragging({ currentTarget, pointerId }: PointerEvent): boolean {
  return currentTarget.hasPointerCapture(pointerId);
}
