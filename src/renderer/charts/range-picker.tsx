import { useState, type PointerEvent, type ReactElement } from 'react';
import { RangeSlider } from '@mantine/core';
import { usePlotArea } from 'recharts';
import { clamp } from '../../core/numbers.ts';

/** Without `to`, it goes on past the end of the axis. */
export interface ErrorRange {
  from: number;
  to?: number | undefined;
}

export interface RangePickerProps {
  range: ErrorRange | undefined;
  onPick: (range: ErrorRange | undefined) => void;
}

interface Props extends RangePickerProps {
  /** The axis's evenly spaced steps. */
  errors: readonly number[];
}

type Steps = [number, number];

function stepsOf({ range, errors }: Props): Steps | undefined {
  const last = errors.length - 1;
  const step = (error = errors[last]!): number => Math.round((error / errors[last]!) * last);
  return range && [step(range.from), step(range.to)];
}

/** The whole axis picks nothing. */
function pick({ errors, onPick }: Props, [from, to]: Steps): void {
  const open = to === errors.length - 1;
  onPick(from === 0 && open ? undefined : { from: errors[from]!, to: open ? undefined : errors[to]! });
}

/** Goes inside a chart. A drag picks a range of the x axis, and a click drops it. */
export function RangeBrush(props: Props): ReactElement | undefined {
  const area = usePlotArea();
  const [drag, setDrag] = useState<Steps>();
  if (!area) return undefined;
  const last = props.errors.length - 1;
  const stepAt = ({ clientX, currentTarget }: PointerEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return clamp(Math.round(((clientX - left) / width) * last), 0, last);
  };
  const inOrder = ([a, b]: Steps): Steps => [Math.min(a, b), Math.max(a, b)];
  const shown = drag ? inOrder(drag) : stepsOf(props);
  return (
    <g>
      {shown && (
        <rect
          {...area}
          x={area.x + (area.width * shown[0]) / last}
          width={(area.width * (shown[1] - shown[0])) / last}
          fill="var(--mantine-primary-color-filled)"
          fillOpacity={0.2}
        />
      )}
      <rect
        {...area}
        className="range-brush"
        fill="transparent"
        style={{ cursor: 'crosshair', touchAction: 'none' }}
        // The chart would take the focus, and with it the arrow keys that step through the faces.
        onMouseDown={(event) => event.preventDefault()}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([stepAt(event), stepAt(event)]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], stepAt(event)])}
        onPointerCancel={() => setDrag(undefined)}
        onPointerUp={(event) => {
          if (!drag) return;
          setDrag(undefined);
          pick(props, drag[0] === stepAt(event) ? [0, last] : inOrder([drag[0], stepAt(event)]));
        }}
      />
    </g>
  );
}

/** The same choice under the chart, which the keyboard can make too. */
export function ErrorRangeSlider(
  props: Props & { format: (error: number) => string; margins: Steps },
): ReactElement {
  const { errors, format, margins } = props;
  const [moving, setMoving] = useState<Steps>();
  const last = errors.length - 1;
  return (
    <RangeSlider
      size="xs"
      ml={margins[0]}
      mr={margins[1]}
      mb={4}
      flex="none"
      max={last}
      minRange={0}
      thumbSize={12}
      color={props.range ? undefined : 'gray'}
      thumbFromLabel="Least error of the faces shown"
      thumbToLabel="Greatest error of the faces shown"
      label={(step) => format(errors[step]!) + (step === last ? ' and over' : '')}
      value={moving ?? stepsOf(props) ?? [0, last]}
      onKeyDown={(event) => event.key.startsWith('Arrow') && event.stopPropagation()}
      onChange={setMoving}
      onChangeEnd={(steps) => {
        setMoving(undefined);
        pick(props, steps);
      }}
    />
  );
}
