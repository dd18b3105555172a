import { Paper, Stack, Text } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import {
  createElement,
  useMemo,
  useState,
  type KeyboardEvent,
  type PointerEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import { clamp } from '../../core/numbers.ts';
import { drawFigure, type SvgNode } from '../../core/report/draw-figure.ts';
import { valueText, type Figure } from '../../core/report/figure.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { MarkerIcon } from '../canvas/markers.tsx';

const MIN_PLOT_HEIGHT = 90;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

interface Props {
  figure: Figure;
  /** Without it, the chart fills the flex column that it is in. */
  height?: number;
  /** Draws on top of the area between the axes. */
  overlay?: (plot: Box) => ReactNode;
}

function elementOf(node: SvgNode | string): ReactNode {
  return typeof node === 'string'
    ? node
    : createElement(node.tag, node.attributes, ...node.children.map(elementOf));
}

/** A figure that follows its container's size, and reads its values out to the pointer and to the arrow keys. */
export function Chart({ figure, height: fixedHeight, overlay }: Props): ReactElement {
  const { ref, width, height } = useElementSize();
  const [pointed, point] = useState<number>();
  const { plot, columns, content, minHeight } = useMemo(() => {
    const drawing = drawFigure(figure, width, height, MIN_PLOT_HEIGHT);
    const minHeight = drawing.height - drawing.plot.height + MIN_PLOT_HEIGHT;
    return { ...drawing, content: elementOf(drawing.root), minHeight };
  }, [figure, width, height]);
  const { readouts } = figure;
  const index = pointed !== undefined && readouts?.[pointed] ? pointed : undefined;
  const interaction = readouts && {
    tabIndex: 0,
    onFocus: () => point(0),
    onBlur: () => point(undefined),
    onPointerLeave: () => point(undefined),
    // A click must not take the focus, and with it the arrow keys, from the rest of the screen.
    onMouseDown: (event: { preventDefault: () => void }) => event.preventDefault(),
    onPointerMove({ clientX, currentTarget }: PointerEvent): void {
      const x = clientX - currentTarget.getBoundingClientRect().left;
      const distances = columns.map((column) => Math.abs(column - x));
      point(distances.indexOf(Math.min(...distances)));
    },
    onKeyDown(event: KeyboardEvent): void {
      const step = KEY_STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      event.stopPropagation();
      point(clamp((index ?? 0) + step, 0, columns.length - 1));
    },
  };
  const cursor = index === undefined ? 0 : columns[index]!;
  return (
    <div
      ref={ref}
      className="chart"
      style={{
        position: 'relative',
        flex: fixedHeight ? 'none' : 1,
        height: fixedHeight,
        minHeight: width && minHeight,
      }}
    >
      {width > 0 && (
        <svg
          role="img"
          aria-label={figure.caption}
          width="100%"
          height="100%"
          style={{ position: 'absolute', color: 'var(--mantine-color-dimmed)', userSelect: 'none' }}
          {...interaction}
        >
          {content}
          {index !== undefined && <path d={`M${cursor} ${plot.y}v${plot.height}`} stroke="currentColor" />}
          {overlay?.(plot)}
        </svg>
      )}
      <div aria-live="polite">
        {index !== undefined && (
          <Paper
            withBorder
            pos="absolute"
            top={plot.y + 8}
            // It stands on the side of the cursor that has more room.
            {...(2 * cursor < width ? { left: cursor + 10 } : { right: width - cursor + 10 })}
            px={8}
            py={4}
            fz={11}
            className="wraps"
            style={{ pointerEvents: 'none', zIndex: 2 }}
          >
            <strong>{readouts![index]}</strong>
            {figure.series.map(({ name, markerStyle, points }, i) => (
              <div key={i}>
                <MarkerIcon {...markerStyle} /> {name}: {valueText(figure.y, points[index]![1])}
              </div>
            ))}
          </Paper>
        )}
      </div>
    </div>
  );
}

export function CaptionedChart({ figure, height = 250 }: Omit<Props, 'overlay'>): ReactElement {
  return (
    <Stack component="figure" gap={4} m={0} miw={0}>
      <Text component="figcaption" size="xs" fw={600}>
        {figure.caption}
      </Text>
      <Chart figure={figure} height={height} />
    </Stack>
  );
}
