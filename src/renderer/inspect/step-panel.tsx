import { UnstyledButton } from '@mantine/core';
import { Fragment, type ReactElement } from 'react';
import type { Start } from '../../core/models/interface/inspection.ts';
import { presentPoints } from '../../core/shapes/shape.ts';
import { capitalised, percent } from '../../core/wording.ts';
import { Facts, Note, Section } from '../app/layout.tsx';
import { reveal } from '../app/side-list.tsx';
import { shapeOf } from '../schemes/templates.ts';
import { indexed, stepName, type Inspected, type Step, type Trace } from './inspected.ts';

const STARTS: Record<Start, string> = {
  detector: "The detector's box",
  box: "The label's box, as the detector missed this face",
  label: "The label's own pose, as the detector missed this face. That flatters the fit",
};
const ALIGNMENTS: Record<Trace['stages'][number]['align'], string> = {
  none: 'As it was',
  rotation: 'Turned onto the mean shape',
  similarity: 'Moved, scaled and turned onto the mean shape',
};

export function StepPanel({
  inspected,
  onStep,
}: {
  inspected: Inspected;
  onStep: (index: number) => void;
}): ReactElement {
  const { trace, index, step: shown, scheme } = inspected;
  const { steps } = trace;
  const stage = trace.stages[shown.reader]!;
  const measure = ({ error, moved }: Step): number => error?.nme ?? moved ?? 0;
  const largest = Math.max(...steps.map(measure));
  const compared = presentPoints(shapeOf(shown.label ?? [])).length;
  const missing = shown.label
    ? 'The label lacks an outer eye corner, which errors are scaled by.'
    : "This face has no label with the model's points, so it has no error.";
  return (
    <>
      <div className="step-row step-head">
        <span>Step</span>
        <span />
        <span>NME</span>
        <span>RMSE</span>
        <span>Moved</span>
      </div>
      <section className="scrolls" aria-label="Steps">
        {steps.map((step, place) => (
          <Fragment key={place}>
            {step.repeat > 0 && step.stage === 1 && (
              <Note px={12} pt={6}>
                Repeat {step.repeat + 1}, from the {indexed('x', trace.stages.length)} above
              </Note>
            )}
            <UnstyledButton
              ref={place === index ? reveal : undefined}
              className="step-row"
              title={stepName({ trace, step })}
              aria-current={place === index ? 'step' : undefined}
              onClick={() => onStep(place)}
            >
              <b>{indexed('x', step.stage)}</b>
              <span className="step-bar" style={{ width: percent(measure(step) / largest) }} />
              <span>{percent(step.error?.nme ?? null)}</span>
              <span>{step.error?.rmse.toFixed(2) ?? '–'}</span>
              <span>{step.moved?.toFixed(2) ?? '–'}</span>
            </UnstyledButton>
          </Fragment>
        ))}
        <Note p={12}>
          {shown.error
            ? `Errors are over the ${compared} points that the label has. RMSE and moves are in canonical pixels.`
            : missing}
        </Note>
      </section>
      <Section title={`Stage ${shown.reader + 1} sees`} className="section step-facts">
        <Facts
          labelWidth={76}
          facts={[
            [
              'Scale',
              `${stage.scale} px${scheme.eyeCorners ? ' between outer eye corners' : ' a face unit'}`,
            ],
            ['Image', ALIGNMENTS[stage.align]],
            ['Patches', `${stage.points.length} of ${scheme.pointCount} points`],
          ]}
        />
      </Section>
      <Section title="This fit">
        <Facts
          labelWidth={76}
          facts={[
            ['Start', STARTS[trace.start] + (trace.located ? ', moved onto the face by the locator' : '')],
            [
              'View',
              trace.view &&
                capitalised(trace.view.name) +
                  (trace.view.mirrored ? ', shown mirrored, as the model sees it' : ''),
            ],
            ['Confidence', trace.confidence.toFixed(2)],
          ]}
        />
      </Section>
    </>
  );
}
