import { Button, Group, List, SimpleGrid, Stack, Text, UnstyledButton } from '@mantine/core';
import { IconFlask, IconTrash } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { Report } from '../../core/report/report.ts';
import { abridged } from '../../core/wording.ts';
import { api, trpc, type Outputs } from '../api/client.ts';
import { formatDateTime } from '../app/format.ts';
import { Empty, ErrorAlert, Facts } from '../app/layout.tsx';
import { SideList } from '../app/side-list.tsx';
import { useStudio } from '../app/studio.tsx';
import { CaptionedChart } from '../charts/chart.tsx';
import { ResultTable } from '../charts/figure-table.tsx';
import { ReportExportDialog } from '../charts/report-export-dialog.tsx';
import { IconButton } from '../forms/buttons.tsx';
import { openDialog } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { JobControl, JobStatus } from '../jobs/job-status.tsx';
import { isActive, useJobs } from '../jobs/use-jobs.ts';
import { METHODS } from '../models/opium-fields.tsx';
import { ExperimentDialog, type ExperimentStart } from './experiment-dialog.tsx';

type Experiment = Outputs['experiments']['list'][number];

/** Each table above its figure, then what they were measured on. */
function ReportView({ report }: { report: Report }): ReactElement {
  const { facts, filter, notes, tables, figures } = report;
  const [conclusion, ...caveats] = notes;
  const learningCurve = figures.find(({ kind }) => kind === 'line');
  return (
    <Stack className="scrolls" p="md" gap="md" component="section" aria-label="Results" tabIndex={0}>
      <Text size="sm">{conclusion}</Text>
      {learningCurve && (
        <SimpleGrid cols={2} spacing="lg" maw={1100} style={{ alignItems: 'start' }}>
          <CaptionedChart figure={learningCurve} />
          <ResultTable table={tables.at(-1)!} />
        </SimpleGrid>
      )}
      <SimpleGrid minColWidth={310} spacing="lg">
        {figures
          .filter((figure) => figure !== learningCurve)
          .map((figure, order) => (
            <Stack key={figure.name} gap="md" miw={0}>
              <ResultTable table={tables[order]!} />
              <CaptionedChart figure={figure} />
            </Stack>
          ))}
      </SimpleGrid>
      <List size="xs" className="wraps">
        {caveats.map((note) => (
          <List.Item key={note}>{note}</List.Item>
        ))}
      </List>
      <Facts facts={filter ? [['Frames chosen', filter], ...facts] : facts} />
    </Stack>
  );
}

interface Props {
  experiments: readonly Experiment[];
  shown: Experiment | undefined;
  onChoose: (id: number) => void;
}

/** Those under way, then those that are done. */
function ExperimentList({ experiments, shown, onChoose }: Props): ReactElement {
  const running = useJobs().filter((job) => job.kind === 'experiment' && isActive(job));
  return (
    <div className="scrolls">
      {running.map((job) => (
        <div key={job.id} className="section">
          <Group gap="xs" wrap="nowrap">
            <Text size="xs" fw={500} truncate flex={1}>
              {job.title}
            </Text>
            <JobControl job={job} size="compact-xs" />
          </Group>
          <JobStatus job={job} />
        </div>
      ))}
      {experiments.map(({ id, model, data, options, createdAt }) => (
        <div key={id} className="item" data-active={id === shown?.id}>
          <UnstyledButton
            flex={1}
            miw={0}
            py={5}
            fz="xs"
            aria-pressed={id === shown?.id}
            onClick={() => onChoose(id)}
          >
            <Text inherit truncate fw={500}>
              {model} on {abridged(data)}
            </Text>
            <Text inherit truncate c="dimmed">
              {METHODS[options.method].label}
              {options.method === 'auto' && !options.labels && ', no labels'} · seed {options.seed}
            </Text>
            <Text inherit truncate c="dimmed">
              {formatDateTime(createdAt)}
            </Text>
          </UnstyledButton>
        </div>
      ))}
    </div>
  );
}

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
