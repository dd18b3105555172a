import { Button, Group, Table } from '@mantine/core';
import type { ReactElement } from 'react';
import { counted } from '../../core/wording.ts';
import { api, runAction, type Model } from '../api/client.ts';
import { formatDateTime } from '../app/format.ts';
import { Heading, LinkButton } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { useModels } from './model-field.tsx';

function Step({
  label,
  about,
  take,
}: {
  label: string;
  about: string;
  take: () => Promise<unknown>;
}): ReactElement {
  return (
    <Button
      size="compact-xs"
      variant="subtle"
      aria-label={`${label}: ${about}`}
      onClick={() => runAction(take)}
    >
      {label}
    </Button>
  );
}

/** A subject's personal models of one scheme, newest first, and then their base. */
export function ModelVersions({ model: shown }: { model: Model }): ReactElement {
  const { go, showJob } = useStudio();
  const models = useModels();
  const versions = models.filter(
    ({ subjectId, card }) => subjectId === shown.subjectId && card.scheme === shown.card.scheme,
  );
  const compare = (other?: string): Promise<void> =>
    api.models.compare.mutate({ model: shown.ref, other }).then(showJob);
  const body = versions.map(({ ref: model, name, card, inUse, rolledBack, createdAt }) => {
    const { method, images } = card.adaptations.at(-1)!;
    return [
      model === shown.ref ? (
        <b key="name">{name}</b>
      ) : (
        <LinkButton key="name" onClick={() => go({ model })}>
          {name}
        </LinkButton>
      ),
      `${method}, ${counted(images.length, 'frame')}`,
      formatDateTime(createdAt!),
      inUse ? 'In use' : rolledBack ? 'Rolled back' : 'Earlier',
      <Group key="steps" gap={0} justify="flex-end" wrap="nowrap">
        {model !== shown.ref && <Step label="Compare" about={name} take={() => compare(model)} />}
        {inUse ? (
          <Step label="Roll back" about={name} take={() => api.models.rollBack.mutate({ model })} />
        ) : (
          <Step label="Use" about={name} take={() => api.models.use.mutate({ model })} />
        )}
      </Group>,
    ];
  });
  const hasBase = shown.baseId === null || models.some(({ id }) => id === shown.baseId);
  const base = [
    shown.recipe.base,
    'The base',
    '',
    hasBase && !versions.some(({ inUse }) => inUse) ? 'In use' : '',
    <Group key="steps" justify="flex-end">
      {hasBase && <Step label="Compare" about={shown.recipe.base!} take={() => compare()} />}
    </Group>,
  ];
  return (
    <section className="section" aria-label="Versions">
      <Heading>Versions for subject {shown.subject}</Heading>
      <Table
        maw={720}
        data={{ head: ['Model', 'Adapted by', 'Made', 'State', 'Actions'], body: [...body, base] }}
      />
    </section>
  );
}
