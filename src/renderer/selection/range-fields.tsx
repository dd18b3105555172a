import { useState, type ReactElement } from 'react';
import { Group, Input, SimpleGrid } from '@mantine/core';
import { scoreKinds } from '../../contracts/library.ts';
import type { Range } from '../../contracts/measures.ts';
import { OptionalNumber } from '../forms/optional-number.tsx';
import type { FilterProps } from './condition-pills.tsx';
import { RunField } from './run-field.tsx';

interface Props {
  label: string;
  value: Range | undefined;
  /** Undefined once both ends are empty. */
  onChange: (range: Range | undefined) => void;
  /** What is typed for a value of 1. */
  unit?: number;
  disabled?: boolean;
}

export function RangeFields({ label, value, onChange, unit = 1, disabled }: Props): ReactElement {
  const end = (key: keyof Range, word: string): ReactElement => (
    <OptionalNumber
      aria-label={`${label} ${word}`}
      placeholder={word}
      allowDecimal
      disabled={disabled}
      defaultValue={value?.[key] && Number((value[key] * unit).toPrecision(12))}
      onChange={(typed) => {
        const range = { min: value?.min, max: value?.max, [key]: typed && typed / unit };
        onChange((range.min ?? range.max) === undefined ? undefined : range);
      }}
    />
  );
  return (
    <Input.Wrapper size="xs" label={label} labelElement="div">
      <Group grow gap={4} wrap="nowrap">
        {end('min', 'from')}
        {end('max', 'to')}
      </Group>
    </Input.Wrapper>
  );
}

const SCORE_FIELDS = { error: { label: 'Error (NME, %)', unit: 100 }, confidence: { label: 'Confidence' } };

/** Conditions on how well a run did. */
export function RunScoreFields({ filter, onChange }: FilterProps): ReactElement {
  const [chosen, setChosen] = useState<number>();
  const runId = (filter.error ?? filter.confidence)?.runId ?? chosen;
  const changeRun = (next: number | undefined): void => {
    setChosen(next);
    const [error, confidence] = [filter.error, filter.confidence].map((range) =>
      range && next ? { ...range, runId: next } : undefined,
    );
    onChange({ ...filter, error, confidence });
  };
  return (
    <SimpleGrid cols={3} spacing="xs">
      <RunField label="In the run" value={runId} onChange={changeRun} />
      {scoreKinds.map((kind) => (
        <RangeFields
          key={`${kind} ${runId}`}
          {...SCORE_FIELDS[kind]}
          disabled={!runId}
          value={filter[kind]}
          onChange={(range) => onChange({ ...filter, [kind]: range && { ...range, runId } })}
        />
      ))}
    </SimpleGrid>
  );
}
