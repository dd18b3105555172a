import type { ReactElement } from 'react';
import { Alert, Group, Select, Text } from '@mantine/core';
import { IconShieldCheck } from '@tabler/icons-react';
import { MEASURE_NAMES } from '../../core/metrics/measures.ts';
import { failureThreshold, measureScores } from '../../core/metrics/scoreboard.ts';
import { Heading } from '../app/facts.tsx';
import { abridged, counted } from '../app/format.ts';
import { CedChart } from '../charts/ced-chart.tsx';
import { withUnit, type Comparing, type Comparison } from './comparing.ts';
import { ScoreTable } from './score-table.tsx';

/** One sentence for all the models that know the same subjects, as a model and its adaptations do. */
function sentences(
  { runs }: Comparison,
  how: 'trainedOn' | 'sameName',
  ending: (subjects: string) => string,
): string[] {
  const groups = Map.groupBy(runs, ({ seen }) => abridged(seen[how].map(({ name }) => name)));
  groups.delete('');
  return [...groups].map(([subjects, group]) => {
    const models = [...new Set(group.map(({ run }) => `“${run!.model}”`))];
    return `${models.join(' and ')} ${models.length > 1 ? 'were' : 'was'} trained on ${ending(subjects)}`;
  });
}

function SubjectCheck({ comparison }: Comparing): ReactElement | ReactElement[] {
  const { runs, trainedOn } = comparison;
  const warnings = [
    ...sentences(comparison, 'trainedOn', (names) => `${names}, which flatters these scores.`),
    ...sentences(
      comparison,
      'sameName',
      (names) => `subjects who are also named ${names}. They may be the same people.`,
    ),
  ];
  if (trainedOn.frames > 0 && trainedOn.subjects === 0) {
    warnings.push(`A model was trained on ${counted(trainedOn.frames, 'scored frame')}, which flatters it.`);
  }
  // What another tool was trained on is not known.
  if (warnings.length > 0 || runs.some(({ kind }) => kind === 'imported' || kind === 'person')) {
    return warnings.map((warning) => (
      <Alert key={warning} color="yellow" flex="none" py={4}>
        {warning}
      </Alert>
    ));
  }
  // The library knows only the training frames of the models that were trained in it.
  const bundled = new Set(runs.flatMap(({ run }) => (run?.modelId === null ? `“${run.model}”` : [])));
  if (bundled.size > 0) {
    return (
      <Text fz={11} c="dimmed">
        Not checked: whether {[...bundled].join(' or ')} learnt from these people. See Terms, in Models.
      </Text>
    );
  }
  return (
    <Group gap={5} wrap="nowrap">
      <IconShieldCheck size={14} color="var(--mantine-color-teal-6)" />
      <Text fz={11} c="dimmed">
        No model lists a scored subject among its training subjects.
      </Text>
    </Group>
  );
}

function scopeNote({ runs, leftOut }: Comparison): string {
  const { rmseUnit, unscored } = runs[0]!.scores;
  const unused = [
    leftOut.adaptedOn > 0 && `${counted(leftOut.adaptedOn, 'frame')} adapted on`,
    leftOut.unlabelled > 0 && counted(leftOut.unlabelled, 'unlabelled frame'),
    leftOut.otherScheme > 0 && `${counted(leftOut.otherScheme, 'frame')} in another scheme`,
    unscored > 0 && `${counted(unscored, 'face')} lacking an outer eye corner`,
  ].filter(Boolean);
  const missed = runs.some(({ scores }) => scores.notFound > 0);
  return [
    `RMSE is in ${rmseUnit}.`,
    missed && 'Faces not found count as failures; means and differences leave them out.',
    unused.length > 0 && `Not scored: ${unused.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function ScoresTab(comparing: Comparing): ReactElement {
  const { comparison, badges, setup, browsing, browse } = comparing;
  const { measure } = setup;
  const { normaliser } = comparison.runs[0]!.scores;
  const series = badges.map(({ short, look }, i) => ({
    key: `run-${i}`,
    name: short,
    look,
    dotted: badges.length > 1 && comparison.runs[i]!.kind === 'sdm',
    curve: measureScores(comparison.runs[i]!.scores, measure).ced,
  }));
  return (
    <>
      <section className="section" style={{ paddingBlock: '2px 8px', gap: 4 }}>
        <ScoreTable {...comparing} />
        <Text fz={11} c="dimmed">
          {scopeNote(comparison)}
        </Text>
        <SubjectCheck {...comparing} />
      </section>
      <section className="section" style={{ flex: '1 0 250px', maxHeight: 560, paddingBlock: 6, gap: 2 }}>
        <Group gap="xs" wrap="nowrap" h={30}>
          <Heading>CED</Heading>
          <Text fz={11} c="dimmed" truncate>
            Drag across to see those faces{badges.length > 1 && ' of'}
          </Text>
          {badges.length > 1 && (
            <Select
              aria-label="Run that a stretch picks from"
              w={110}
              allowDeselect={false}
              data={[
                { value: -1, label: 'any run' },
                ...badges.map(({ short }, value) => ({ value, label: short })),
              ]}
              value={browsing.contender ?? -1}
              onChange={(place) => browse({ contender: place! < 0 ? undefined : place! })}
            />
          )}
        </Group>
        <CedChart
          title="Cumulative error distributions"
          series={series}
          errorTitle={measure === 'nme' ? `NME, by ${normaliser}` : `${MEASURE_NAMES[measure]}, canonical px`}
          formatError={(error) => withUnit(error, measure, 1)}
          threshold={failureThreshold(measure, normaliser)}
          picking={{ stretch: browsing.stretch, onPick: (stretch) => browse({ stretch, row: undefined }) }}
        />
      </section>
    </>
  );
}
