import { Text, UnstyledButton } from '@mantine/core';
import { IconFileImport } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactElement } from 'react';
import { api, trpc } from '../api/client.ts';
import { Heading, Note } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { DialogButton, openDialog } from '../forms/dialogs.tsx';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { IconButton } from '../forms/icon-button.tsx';
import { PathPrompt } from '../forms/prompts.tsx';
import { JobList } from '../jobs/job-list.tsx';
import { ModelCard } from './model-card.tsx';
import { findModel, modelGroups, useModel } from './model-field.tsx';
import { TrainDialog } from './train-dialog.tsx';

export function ModelsScreen(): ReactElement {
  const { model: ref, filter, go } = useStudio();
  const { data: models = [], error } = useQuery(trpc.models.list.queryOptions());
  const shown = useModel(findModel(models, ref)?.ref);
  const add = (): void =>
    openDialog(
      <PathPrompt
        title="Add a model file"
        action="Add"
        field={{ label: 'Model file', kinds: ['file'], description: 'It is copied into the library.' }}
        onSubmit={async (path) => go({ model: (await api.models.import.mutate({ path })).ref })}
      />,
    );
  return (
    <>
      <nav className="side" aria-label="Models">
        <div className="bar">
          <Heading>Models</Heading>
          <IconButton label="Add a model file" icon={IconFileImport} onClick={add} />
          <DialogButton dialog={<TrainDialog filter={filter} />}>Train…</DialogButton>
        </div>
        <div className="scrolls">
          {modelGroups(models).map(({ group, members }) => (
            <Fragment key={group}>
              <Note px={10} pt={10} pb={2}>
                {group}
              </Note>
              {members.map((model) => (
                <div key={model.ref} className="item" data-active={model === shown}>
                  <UnstyledButton
                    className="item-main"
                    pr={6}
                    aria-pressed={model === shown}
                    onClick={() => go({ model: model.ref })}
                  >
                    <Text inherit truncate flex={1} fw={500} title={model.name}>
                      {model.name}
                    </Text>
                    <Text inherit c="dimmed">
                      {model.rolledBack ? 'rolled back' : model.card.scheme}
                    </Text>
                  </UnstyledButton>
                </div>
              ))}
            </Fragment>
          ))}
        </div>
      </nav>
      <div className="column">
        <ErrorAlert error={error} />
        {shown && <ModelCard model={shown} />}
      </div>
      <aside className="side right" aria-label="Jobs">
        <JobList />
      </aside>
    </>
  );
}
