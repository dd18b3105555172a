import type { ReactElement } from 'react';
import { Button, Menu, Text } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import { schemeById } from '../../core/shapes/schemes.ts';
import { api, type Model } from '../api/client.ts';
import { announce } from '../api/use-action.ts';
import { Facts, Heading } from '../app/facts.tsx';
import { abridged, counted, moment } from '../app/format.ts';
import { useStudio } from '../app/studio.tsx';
import { StageChart } from '../charts/stage-chart.tsx';
import { useDialog } from '../forms/dialogs.tsx';
import { IconButton } from '../forms/icon-button.tsx';
import { RemoveItem, RenameItem } from '../forms/menu-items.tsx';
import { PathPrompt } from '../forms/prompts.tsx';
import { AdaptDialog } from './adapt-dialog.tsx';
import { TrackDialog } from './track-dialog.tsx';

function ModelMenu({ model }: { model: string }): ReactElement {
  const { go } = useStudio();
  const open = useDialog();
  const save = (): void =>
    open((dialog) => (
      <PathPrompt
        {...dialog}
        title={`Save ${model} as a file`}
        action="Save"
        field={{
          label: 'File to write',
          kinds: ['folder'],
          newName: `${model.replaceAll(/[^\p{L}\p{N}]+/gu, '-')}.model`,
        }}
        onSubmit={(out) => api.models.export.mutate({ model, out }).then(() => announce(`Wrote ${out}.`))}
      />
    ));
  return (
    <Menu>
      <Menu.Target>
        <IconButton label={`Actions for ${model}`} icon={IconDots} />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={save}>Save as a file…</Menu.Item>
        <RenameItem
          name={model}
          onRename={(name) =>
            api.models.rename.mutate({ model, name }).then(() => go({ model: name.trim() }))
          }
        />
        <RemoveItem name={model} onRemove={() => api.models.remove.mutate({ model })}>
          Its file is deleted for good. Its runs stay.
        </RemoveItem>
      </Menu.Dropdown>
    </Menu>
  );
}

export function ModelCard({ model }: { model: Model }): ReactElement {
  const { filter } = useStudio();
  const open = useDialog();
  const { name, card, recipe, subjectId, createdAt } = model;
  const tracked = subjectId ? { subjectIds: [subjectId] } : filter;
  const settings = Object.entries(recipe.options ?? {}).map(([key, value]) =>
    `${key} ${JSON.stringify(value)}`.replaceAll('"', ''),
  );
  return (
    <>
      <div className="bar">
        <Text component="h2" fw={600} flex={1} pl={2} truncate>
          {name}
        </Text>
        <Button
          variant="light"
          onClick={() =>
            open((dialog) => <AdaptDialog {...dialog} model={name} subjectId={subjectId ?? undefined} />)
          }
        >
          Adapt to a subject…
        </Button>
        <Button
          variant="light"
          onClick={() => open((dialog) => <TrackDialog {...dialog} model={name} filter={tracked} />)}
        >
          Track…
        </Button>
        {model.id && <ModelMenu model={name} />}
      </div>
      <div className="scrolls">
        <section className="section">
          <Heading>Card</Heading>
          <Facts
            facts={[
              ['Personal to', model.subject && `Subject ${model.subject}`],
              ['Adapted from', recipe.base],
              ...card.adaptations.map(
                ({ method, images }) =>
                  ['Adapted by', `${method}, on ${counted(images.length, 'frame')}`] as const,
              ),
              ['Scheme', `${card.scheme}: ${schemeById(card.scheme).title}`],
              [
                'Preset',
                `${card.preset}, ${counted(card.stages, 'stage')}, ${counted(card.repeats, 'repeat')}, seed ${card.seed}`,
              ],
              [
                'Trained on',
                counted(card.faces, 'face') +
                  (card.subjects.length > 0 ? ` of ${counted(card.subjects.length, 'subject')}` : ''),
              ],
              ['Training subjects', abridged(card.subjects, 24)],
              ['Datasets', recipe.datasets?.join(', ')],
              ['Settings', settings.filter((setting) => !setting.startsWith('terms ')).join(', ')],
              ['Boxes', recipe.boxes],
              ['Added from', recipe.importedFrom],
              ['Made', createdAt && `${moment(createdAt)} by ${model.author}`],
            ]}
          />
        </section>
        <section className="section">
          <Heading>Terms</Heading>
          <Text size="xs" maw={720} c={card.terms ? undefined : 'dimmed'}>
            {card.terms ??
              'None were recorded. The terms of the data that it learnt from may bind the model too.'}
          </Text>
        </section>
        <section className="section">
          <Heading>Training error (NME) after each stage</Heading>
          <StageChart errors={card.stageErrors} height={190} />
        </section>
      </div>
    </>
  );
}
