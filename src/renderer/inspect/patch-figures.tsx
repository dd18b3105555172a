import type { ReactElement } from 'react';
import type { HistogramGrid, Patch } from '../../core/models/interface/inspection.ts';
import { Figure, Pixels } from './drawing.tsx';

/** More strokes than this along a side could not be told apart. */
const MAX_STROKES = 24;

function gradientStrokes({ side, dx, dy }: Patch, strongest: number): string {
  const stride = Math.ceil(side / MAX_STROKES);
  const length = (1.6 * stride) / strongest;
  const strokes = dx.map((across, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    return x % stride || y % stride ? '' : `M${x} ${y}l${across * length} ${dy[i]! * length}`;
  });
  return strokes.join('');
}

/** A wedge for each bin, as long as its feature is large. */
function Histograms({ centre, cells, pitch, angles, values }: HistogramGrid): ReactElement[] {
  const spread = (0.8 * Math.PI) / angles.length;
  return Array.from({ length: cells * cells }, (_, cell) => {
    const x = centre.x + ((cell % cells) - (cells - 1) / 2) * pitch;
    const y = centre.y + (Math.floor(cell / cells) - (cells - 1) / 2) * pitch;
    const wedges = angles.map((angle, bin) => {
      const radius = (values[cell * angles.length + bin]! * pitch) / 2;
      const edge = (turn: number): string =>
        `${radius * Math.cos(angle + turn)} ${radius * Math.sin(angle + turn)}`;
      return `M0 0L${edge(-spread)}A${radius} ${radius} 0 0 1 ${edge(spread)}Z`;
    });
    return (
      <g key={cell} transform={`translate(${x} ${y})`} className="rose">
        <rect x={-pitch / 2} y={-pitch / 2} width={pitch} height={pitch} />
        <path d={wedges.join('')} />
      </g>
    );
  });
}

/** The thesis's figure 10. */
export function PatchFigures({ patch }: { patch: Patch }): ReactElement {
  const { side, point, pixels, dx, dy, grids } = patch;
  const region = { x: -0.5, y: -0.5, width: side, height: side };
  const magnitudes = dx.map((across, i) => Math.hypot(across, dy[i]!));
  const strongest = Math.max(1, ...magnitudes);
  return (
    <div className="plate-row patches">
      <Figure region={region} title="Patch" detail={`${side} × ${side} px`}>
        <Pixels width={side} greys={pixels} />
        <circle className="chosen" cx={point.x} cy={point.y} r={side / 40} />
      </Figure>
      <Figure region={region} title="Gradient" detail={`up to ${Math.round(strongest)} levels`}>
        <Pixels width={side} greys={magnitudes.map((magnitude) => (130 * magnitude) / strongest)} />
        <path className="strokes" d={gradientStrokes(patch, strongest)} />
      </Figure>
      {grids.map((grid, index) => {
        const { centre, cells, pitch, angles } = grid;
        const width = cells * pitch;
        return (
          <Figure
            key={index}
            region={{ x: centre.x - width / 2, y: centre.y - width / 2, width, height: width }}
            title="HOG"
            detail={`${cells}×${cells}×${angles.length}, every ${pitch} px`}
          >
            <Pixels width={side} greys={pixels.map((grey) => 0.4 * grey)} />
            <Histograms {...grid} />
          </Figure>
        );
      })}
    </div>
  );
}
