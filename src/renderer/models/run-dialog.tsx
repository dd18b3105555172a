import { Button } from '@mantine/core';
import type { ReactElement } from 'react';
import { count } from '../../core/wording.ts';
import { api, runAction, type Run } from '../api/client.ts';
import { formatDateTime } from '../app/format.ts';
import { Facts } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { ReportDialog, useCloseDialog } from '../forms/dialogs.tsx';
import { isRunOf, useModels } from './model-field.tsx';
import { provenanceFacts } from './provenance-facts.ts';

export function RunDialog({ run }: { run: Run }): ReactElement {
  const close = useCloseDialog();
  const { go, showJob } = useStudio();
  const { id: runId, recipe } = run;
  const model = useModels().find((one) => isRunOf(run, one));
  const showWorst = (): void => {
    close();
    go({ screen: 'library', filter: {}, sort: { by: 'error', runId, descending: true } });
  };
  const again = async (): Promise<void> => {
    showJob(await api.runs.rerun.mutate({ runId }));
    close();
  };
  return (
    <ReportDialog
      title={run.name}
      width={560}
      actions={
        <>
          <Button variant="default" onClick={showWorst}>
            Show its worst frames
          </Button>
          {recipe.options && model && !recipe.personal && (
            <Button onClick={() => runAction(again)}>Run again</Button>
          )}
        </>
      }
    >
      <Facts
        facts={[
          ['Model', model ? `${model.name}, ${model.card.preset}, seed ${model.card.seed}` : run.model],
          ['Scheme', run.scheme],
          ['Frames', `${count(run.frames)}${run.complete ? '' : ' so far'}, ${count(run.found)} with a face`],
          ...provenanceFacts(recipe),
          ['Made', `${formatDateTime(run.createdAt)} by ${run.author}`],
        ]}
      />
    </ReportDialog>
  );
}
