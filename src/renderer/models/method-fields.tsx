import { Alert, Select } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement, type ReactNode } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { adaptMethods } from '../../contracts/models.ts';
import { counted } from '../../core/wording.ts';
import { trpc, type Model } from '../api/client.ts';
import { CheckField, FieldRow, SelectField } from '../forms/fields.tsx';
import { findModel, isPersonal, useModelsThat, useSeen } from './model-field.tsx';
import {
  METHODS,
  OpiumFields,
  opiumProblem,
  opiumSettings,
  type Method,
  type OpiumChoices,
} from './opium-fields.tsx';

export interface AutoChoices {
  labels?: boolean;
  /** Null once the user has chosen none. */
  teacher?: string | null;
}

interface MethodProps {
  method: Method;
  onChange: (method: Method) => void;
}

export function MethodField({ method, onChange }: MethodProps): ReactElement {
  return (
    <SelectField
      label="Method"
      description={METHODS[method].description}
      data={adaptMethods.map((value) => ({ value, label: METHODS[value].label }))}
      value={method}
      onChange={onChange}
    />
  );
}

/** Returns the chosen teacher's `ref`. A `fast` base defaults to a stronger model that has not seen `filter`. */
export function useTeacher(
  base: Model | undefined,
  { teacher }: AutoChoices,
  filter: FrameFilter = {},
): string | undefined {
  const { data: suggested } = useQuery(
    trpc.models.suggestedTeacher.queryOptions(
      { model: base?.ref ?? '', filter },
      { enabled: Boolean(base) && teacher === undefined },
    ),
  );
  return (teacher === undefined ? suggested : teacher) ?? undefined;
}

interface Props {
  base: Model | undefined;
  /** The frames to adapt on. */
  filter?: FrameFilter;
  value: AutoChoices;
  onChange: (change: AutoChoices) => void;
}

export function AutoFields({ base, filter = {}, value, onChange }: Props): ReactElement {
  const others = useModelsThat('confidence').filter((model) => !isPersonal(model) && model !== base);
  const teacher = findModel(others, useTeacher(base, value, filter));
  const seen = useSeen(teacher, filter)?.trainedOn ?? [];
  return (
    <>
      <FieldRow>
        <Select
          label="Teacher"
          description="A stronger model that labels the unlabelled frames."
          placeholder="The model’s own"
          clearable
          clearButtonProps={{ 'aria-label': 'Use the model’s own teacher' }}
          data={others.map(({ ref, name }) => ({ value: ref, label: name }))}
          value={teacher?.ref ?? null}
          onChange={(ref) => onChange({ teacher: ref })}
        />
        <CheckField
          mt={28}
          label="Learn from labels"
          description="If not, every frame counts as unlabelled."
          checked={value.labels ?? true}
          onChange={(checked) => onChange({ labels: checked })}
        />
      </FieldRow>
      {seen.length > 0 && (
        <Alert color="yellow">
          This teacher was trained on {counted(seen.length, 'subject')} here. Their frames will be left out of
          the scores of the adapted model.
        </Alert>
      )}
    </>
  );
}

interface Adaptation {
  methodField: ReactElement;
  /** The chosen method's own fields. */
  fields: ReactNode;
  valid: boolean;
  teacher: string | undefined;
  options: { method: Method; labels?: boolean } & OpiumChoices;
}

/** The part of a form that says how `model` is adapted on the frames of `filter`. */
export function useAdaptation(model: Model | undefined, filter: FrameFilter): Adaptation {
  const [method, setMethod] = useState<Method>('auto');
  const [auto, setAuto] = useSetState<AutoChoices>({});
  const [opium, setOpium] = useSetState<OpiumChoices>({});
  const teacher = useTeacher(model, auto, filter);
  return {
    methodField: <MethodField method={method} onChange={setMethod} />,
    fields:
      method === 'auto' ? (
        <AutoFields base={model} filter={filter} value={auto} onChange={setAuto} />
      ) : (
        model && (
          <OpiumFields method={method} stageCount={model.card.stages} value={opium} onChange={setOpium} />
        )
      ),
    valid: model !== undefined && !opiumProblem(method, model.card.stages, opium),
    teacher: method === 'auto' ? teacher : undefined,
    options: { method, ...(method === 'auto' ? { labels: auto.labels } : opiumSettings(method, opium)) },
  };
}
