import { Button, Stack } from '@mantine/core';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { abridged } from '../../core/wording.ts';
import { trpc, type Model, type Run } from '../api/client.ts';
import { formatDateTime } from '../app/format.ts';
import { Note } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { CaptionedChart } from '../charts/chart.tsx';
import { ResultTable } from '../charts/figure-table.tsx';
import { ExperimentDialog } from '../experiment/experiment-dialog.tsx';
import { openDialog } from '../forms/dialogs.tsx';
import { isRunOf, useModels } from '../models/model-field.tsx';
import type { ComparisonProps } from './compare-state.ts';

const CORRECTIONS = 8;

/** The run's model or, for a personal one, its base. Names will not do, as a model may take another's. */
function baseModelOf(run: Run, models: readonly Model[]): Model | undefined {
  const own = models.find((model) => isRunOf(run, model));
  if (own?.recipe.base === undefined) return own;
  return models.find(({ id, name }) => id === own.baseId && (id !== null || name === own.recipe.base));
}

/** What corrections would gain: the newest experiment with `auto` on the compared runs' base model and datasets. */
export function CorrectionsTab({ comparison, request }: ComparisonProps): ReactElement {
  const { showJob } = useStudio();
  const models = useModels();
  const run = comparison.runs.find((one) => one.run && !one.run.recipe.importedFrom)?.run;
  const model = (run && baseModelOf(run, models)) ?? undefined;
  const { data: datasets } = useQuery(
    trpc.compare.breakdown.queryOptions({ ...request, by: { kind: 'dataset' }, metric: 'nme', limit: 1000 }),
  );
  const { data: experiments = [] } = useQuery(trpc.experiments.list.queryOptions());
  const shown = experiments.find(
    (one) =>
      one.options.method === 'auto' &&
      one.refs.model === model?.ref &&
      (request.includeSeen || !one.options.includeSeen) &&
      datasets?.rows.some(({ key }) => one.datasetIds.includes(Number(key))),
  );
  const { data: report } = useQuery(
    trpc.experiments.report.queryOptions(shown ? { experimentId: shown.id } : skipToken),
  );
  const start = {
    // The control needs somebody else, so a run on one subject widens to their datasets.
    filter: { ...run?.recipe.filter, subjectIds: undefined },
    model: model?.ref,
    options: { method: 'auto' as const, maxImages: CORRECTIONS, includeSeen: request.includeSeen },
  };
  return (
    <Stack p="sm" gap="sm">
      {report && <CaptionedChart figure={report.figures.at(-1)!} />}
      {report && <ResultTable table={report.tables.at(-1)!} />}
      <Note>
        {shown
          ? `From the experiment of ${formatDateTime(shown.createdAt)} with ${shown.model} on ${abridged(shown.data)}. It scores its own sample, on frames that were not adapted on. ${report?.notes.slice(1).join(' ') ?? ''}`
          : `How far does the error fall with 1, 2, 4 and ${CORRECTIONS} corrected frames of each subject? An experiment measures it, beside a control that learns from somebody else.`}
      </Note>
      <Button
        variant={shown ? 'default' : 'filled'}
        onClick={() => openDialog(<ExperimentDialog start={start} onStarted={showJob} />)}
      >
        {shown ? 'Measure again…' : 'Measure…'}
      </Button>
    </Stack>
  );
}
