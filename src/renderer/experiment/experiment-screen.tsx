import { Button, Text } from '@mantine/core';
import { IconFlask, IconTrash } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { api, trpc } from '../api/client.ts';
import { Empty } from '../app/empty.tsx';
import { SideList } from '../app/side-list.tsx';
import { useStudio } from '../app/studio.tsx';
import { ReportExportDialog } from '../charts/report-export-dialog.tsx';
import { openDialog } from '../forms/dialogs.tsx';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { IconButton } from '../forms/icon-button.tsx';
import { ExperimentDialog, type ExperimentStart } from './experiment-dialog.tsx';
import { ExperimentList } from './experiment-list.tsx';
import { ReportView } from './report-view.tsx';

function Results({ experimentId, onRepeat }: { experimentId: number; onRepeat: () => void }): ReactElement {
  const { data: report, error } = useQuery(trpc.experiments.report.queryOptions({ experimentId }));
  const exportFiles = (): void =>
    openDialog(
      <ReportExportDialog
        title="Export the experiment"
        newName={`experiment-${experimentId}`}
        write={(target) => api.experiments.export.mutate({ experimentId, ...target })}
      />,
    );
  const remove = (): void =>
    openDialog(
      <FormDialog
        title="Remove this experiment?"
        action="Remove"
        destructive
        onSubmit={() => api.experiments.remove.mutate({ experimentId })}
        intro="Its results and settings go. Exported files stay."
      />,
    );
  return (
    <div className="column">
      <div className="bar">
        <Text component="h2" size="sm" fw={600} truncate flex={1}>
          {report?.title}
        </Text>
        <Button variant="default" onClick={onRepeat}>
          Run again…
        </Button>
        <Button variant="default" onClick={exportFiles}>
          Export…
        </Button>
        <IconButton label="Remove this experiment" icon={IconTrash} onClick={remove} />
      </div>
      <ErrorAlert error={error} />
      {report && <ReportView report={report} />}
    </div>
  );
}

export default function ExperimentScreen(): ReactElement {
  const { filter, showJob } = useStudio();
  const [chosen, setChosen] = useState<number>();
  const { data: experiments, error } = useQuery(trpc.experiments.list.queryOptions());
  if (!experiments) return <ErrorAlert error={error} />;
  const shown = experiments.find(({ id }) => id === chosen) ?? experiments[0];
  const onStarted = (job: { jobId: number }): void => {
    setChosen(undefined);
    showJob(job);
  };
  const ask = (start: ExperimentStart): void =>
    openDialog(<ExperimentDialog start={start} onStarted={onStarted} />);
  return (
    <>
      <SideList title="Experiments" tools={<Button onClick={() => ask({ filter })}>New…</Button>}>
        <ExperimentList experiments={experiments} shown={shown} onChoose={setChosen} />
      </SideList>
      {shown ? (
        <Results experimentId={shown.id} onRepeat={() => ask({ ...shown, ...shown.refs })} />
      ) : (
        <Empty
          icon={IconFlask}
          title="Does adaptation help on your data?"
          text="The experiment adapts a model on 1 to 64 images of each subject, fits with 1 to 8 repeats, and scores every combination on the same other frames. It needs labelled frames."
        >
          <Button size="sm" onClick={() => ask({ filter })}>
            Run the experiment…
          </Button>
        </Empty>
      )}
    </>
  );
}
