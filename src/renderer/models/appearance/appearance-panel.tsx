import './appearance.css';
import { Alert, Button, Group, SegmentedControl, Slider, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { POSE_CLASSES } from '../../../core/head-geometry/angles.ts';
import { faceTriangles } from '../../../core/models/aam/mesh.ts';
import { synthesise } from '../../../core/models/aam/synthesise.ts';
import type { ShownScatter, ShownView } from '../../../core/models/interface/inspection.ts';
import type { Axis, Figure, Series } from '../../../core/report/figure.ts';
import { pointAt } from '../../../core/shapes/shape.ts';
import { capitalised, percent } from '../../../core/wording.ts';
import { trpc, type Model } from '../../api/client.ts';
import { ErrorAlert, Heading, Section } from '../../app/layout.tsx';
import { classStyle } from '../../canvas/markers.tsx';
import { CaptionedChart } from '../../charts/chart.tsx';
import { CheckField } from '../../forms/fields.tsx';
import { Pixels } from '../../inspect/drawing.tsx';

const PAIRS = { '1 and 2': [0, 1], '1 and 3': [0, 2], '2 and 3': [1, 2] } as const;
type Pair = keyof typeof PAIRS;

const SIZE = 300;
/** In standard deviations. */
const REACH = 3;

function SynthesisedFace({
  view,
  c,
  showsMesh,
}: {
  view: ShownView;
  c: number[];
  showsMesh: boolean;
}): ReactElement {
  const mesh = { reference: Float64Array.from(view.reference), triangles: view.triangles };
  const { greys, shape } = synthesise({ ...view, ...mesh }, c, SIZE);
  const outline = faceTriangles(mesh)
    .map((corners) => `M${corners.map((point) => Object.values(pointAt(shape, point)).join(' ')).join(' ')}Z`)
    .join('');
  return (
    <svg
      className="synthesised-face"
      role="img"
      aria-label={`The face that the ${view.name} view draws`}
      data-mirrored={view.mirrored}
      viewBox={`0 0 ${SIZE - 1} ${SIZE - 1}`}
    >
      <Pixels width={SIZE} greys={greys} />
      {showsMesh && <path d={outline} />}
    </svg>
  );
}

function ModeSliders({ views }: { views: ShownView[] }): ReactElement {
  const [name, setName] = useState<string>('frontal');
  const [values, setValues] = useState<Record<number, number>>({});
  const [showsMesh, setShowsMesh] = useState(true);
  const view = views.find((each) => each.name === name)!;
  const c = view.shape.slice(1).map((_, mode) => values[mode] ?? 0);
  return (
    <Section title="Modes of appearance">
      <div className="modes">
        <SynthesisedFace view={view} c={c} showsMesh={showsMesh} />
        <div className="mode-controls">
          <Group gap="sm">
            <SegmentedControl<string>
              aria-label="View"
              data={views.map((each) => ({ value: each.name, label: capitalised(each.name) }))}
              value={name}
              onChange={setName}
            />
            <CheckField label="Mesh" checked={showsMesh} onChange={setShowsMesh} />
            <Button
              variant="subtle"
              ml="auto"
              disabled={c.every((value) => value === 0)}
              onClick={() => setValues({})}
            >
              Mean face
            </Button>
          </Group>
          {c.map((value, mode) => (
            <div key={mode} className="mode">
              <Text size="xs">Mode {mode + 1}</Text>
              <Slider
                size="sm"
                thumbLabel={`Mode ${mode + 1}`}
                label={null}
                min={-REACH}
                max={REACH}
                step={0.1}
                startPointValue={0}
                value={value}
                onChange={(moved) => setValues((others) => ({ ...others, [mode]: moved }))}
              />
              <Text size="xs" ta="right" c="dimmed" className="figures">
                {value.toFixed(1)} σ
              </Text>
            </div>
          ))}
        </div>
      </div>
    </Section>
  );
}

function scatterFigure(caption: string, { points, shares }: ShownScatter, pair: Pair): Figure {
  const [across, up] = PAIRS[pair];
  const axis = (component: number): Axis => ({
    title: `Component ${component + 1} (${percent(shares[component] ?? 0, 1)})`,
  });
  const series = POSE_CLASSES.map((name): Series => ({
    name: capitalised(name),
    markerStyle: classStyle(POSE_CLASSES, name),
    points: points
      .filter(({ poseClass }) => poseClass === name)
      .map(({ components }) => [components[across] ?? 0, components[up] ?? 0]),
  })).filter((one) => one.points.length > 0);
  return { name: caption, caption, kind: 'scatter', x: axis(across), y: axis(up), series };
}

function ComponentPlots({ shapes, textures }: Record<'shapes' | 'textures', ShownScatter>): ReactElement {
  const [pair, setPair] = useState<Pair>('1 and 2');
  return (
    <section className="section" aria-label="Principal components">
      <Heading>Training faces on their principal components</Heading>
      <SegmentedControl<Pair>
        aria-label="Components"
        style={{ alignSelf: 'start' }}
        data={Object.keys(PAIRS) as Pair[]}
        value={pair}
        onChange={setPair}
      />
      <div className="component-plots">
        <CaptionedChart figure={scatterFigure('Shapes', shapes, pair)} height={310} />
        <CaptionedChart figure={scatterFigure('Textures', textures, pair)} height={310} />
      </div>
    </section>
  );
}

/** What an appearance model has learnt. */
export function AppearancePanel({ model: { name } }: { model: Model }): ReactElement {
  const { data, error } = useQuery(trpc.appearance.show.queryOptions({ model: name }));
  return (
    <>
      {data?.warnings.map((note) => (
        <Alert key={note} color="yellow" mx={12} mb={12} maw={720}>
          {note}
        </Alert>
      ))}
      <ErrorAlert error={error} />
      {data && (
        <>
          <ModeSliders key={name} views={data.views} />
          <ComponentPlots shapes={data.shapes} textures={data.textures} />
        </>
      )}
    </>
  );
}
