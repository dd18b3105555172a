import type { ReactElement } from 'react';
import { Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { FrameFilter } from '../../contracts/library.ts';
import { trpc, type Model, type Run } from '../api/client.ts';

export function useModels(): Model[] {
  return useQuery(trpc.models.list.queryOptions()).data ?? [];
}

export function isPersonal({ card }: Model): boolean {
  return card.adaptations.length > 0;
}

/** An appearance model can only track. */
export function isSdm({ card }: Model): boolean {
  return !card.appearanceViews;
}

/** Experiments, the OPIUM methods and adapting while tracking need one. */
export function isSingleSdm(model: Model): boolean {
  return isSdm(model) && (model.card.views?.length ?? 1) === 1;
}

export function isRunOf(run: Run, { id, name }: Model): boolean {
  return run.modelId === id && (id !== null || (run.model === name && !run.recipe.importedFrom));
}

export function modelGroups(models: readonly Model[]): { group: string; members: Model[] }[] {
  return [
    { group: 'Trained', members: models.filter((model) => model.id && !isPersonal(model)) },
    { group: 'Personal', members: models.filter(isPersonal) },
    { group: 'Bundled', members: models.filter((model) => !model.id) },
  ].filter(({ members }) => members.length > 0);
}

/** By its `ref`, or else its name. */
export function findModel(models: readonly Model[], ref: string | undefined): Model | undefined {
  return models.find((model) => model.ref === ref) ?? models.find((model) => model.name === ref);
}

/** The model of that `ref` or name. With neither: the newest generic one that suits, else the first bundled one. */
export function useModel(ref: string | undefined, suits = isSdm): Model | undefined {
  const models = useModels();
  const generic = models.filter((model) => suits(model) && !isPersonal(model));
  if (ref !== undefined) return findModel(models, ref);
  return generic.find((model) => model.id) ?? generic[0];
}

/** The subjects of a selection that a model knows from training. Undefined until that is known. */
export function useSeen(
  model: Model | undefined,
  filter: FrameFilter,
): { trainedOn: { id: number }[] } | undefined {
  const request = { model: model?.ref ?? '', filter };
  return useQuery(trpc.models.seenSubjects.queryOptions(request, { enabled: Boolean(model) })).data;
}

export function ModelField({
  model,
  offers = isSdm,
  description,
  onChange,
}: {
  model: Model | undefined;
  offers?: (model: Model) => boolean;
  description?: string;
  onChange: (ref: string) => void;
}): ReactElement {
  const data = modelGroups(useModels().filter(offers)).map(({ group, members }) => ({
    group,
    items: members.map(({ ref, name }) => ({ value: ref, label: name })),
  }));
  return (
    <Select
      label="Model"
      description={description}
      allowDeselect={false}
      data={data}
      value={model?.ref ?? null}
      onChange={(ref) => onChange(ref!)}
    />
  );
}
