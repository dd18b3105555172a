import { Button, Group, SegmentedControl, Slider, Text } from '@mantine/core';
import { useState, type ReactElement } from 'react';
import { faceTriangles } from '../../../core/models/aam/mesh.ts';
import { synthesise } from '../../../core/models/aam/synthesise.ts';
import type { ShownView } from '../../../core/models/interface/inspection.ts';
import { pointAt } from '../../../core/shapes/shape.ts';
import { capitalised } from '../../../core/wording.ts';
import { Section } from '../../app/layout.tsx';
import { CheckField } from '../../forms/fields.tsx';
import { Pixels } from '../../inspect/drawing.tsx';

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

export function ModeSliders({ views }: { views: ShownView[] }): ReactElement {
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
