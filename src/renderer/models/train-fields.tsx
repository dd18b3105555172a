import type { ReactElement, ReactNode } from 'react';
import { Radio, Select, SimpleGrid, Stack, Text, Textarea } from '@mantine/core';
import { presetNames, trainOptions, type TrainOptions } from '../../contracts/model-jobs.ts';
import { blockNorms } from '../../core/features/descriptor.ts';
import { presets } from '../../core/training/presets.ts';
import { capitalised } from '../app/format.ts';
import { MoreOptions } from '../forms/more-options.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { SchemeField } from '../forms/scheme-field.tsx';

const PRESETS: Record<TrainOptions['preset'], string> = {
  accurate: 'The lowest error.',
  fast: 'Trains and tracks soonest.',
  thesis: 'The published settings, exactly.',
};

const NUMBERS = [
  ['stages', 'Stages (K)'],
  ['repeats', 'Repeats (J)'],
  ['starts', 'Starts for each face'],
  ['ridge', 'Ridge (λ / m)'],
  ['pca', 'PCA components'],
  ['elm', 'ELM hidden units'],
] as const;

interface Props {
  value: TrainOptions;
  onChange: (change: Partial<TrainOptions>) => void;
  /** Goes among the parameters. */
  children: ReactNode;
}

export function TrainFields({ value, onChange, children }: Props): ReactElement {
  const { stages, repeats, starts, ridge } = presets[value.preset];
  const usual = { stages: stages.length, repeats, starts: `Up to ${starts}`, ridge, pca: 'Off', elm: 'Off' };
  return (
    <>
      <Radio.Group label="Preset" value={value.preset} onChange={(preset) => onChange({ preset })}>
        <SimpleGrid cols={3} spacing="xs" mt={2}>
          {presetNames.map((preset) => (
            <Radio.Card key={preset} value={preset} className="choice">
              <Stack gap={0}>
                <Text size="sm" fw={600}>
                  {capitalised(preset)}
                </Text>
                <Text size="xs" c="dimmed">
                  {PRESETS[preset]}
                </Text>
              </Stack>
            </Radio.Card>
          ))}
        </SimpleGrid>
      </Radio.Group>
      <MoreOptions title="Parameters">
        <SchemeField
          placeholder="As the labels"
          value={value.scheme}
          onChange={(scheme) => onChange({ scheme })}
        />
        <SimpleGrid cols={3} spacing="xs">
          {NUMBERS.map(([name, label]) => {
            const { minValue, maxValue, isInt } = trainOptions.shape[name].unwrap();
            return (
              <OptionalNumber
                key={name}
                label={label}
                placeholder={String(usual[name])}
                min={minValue!}
                max={maxValue!}
                allowDecimal={!isInt}
                onChange={(number) => onChange({ [name]: number })}
              />
            );
          })}
          <OptionalNumber label="Seed" placeholder="1" min={0} onChange={(seed) => onChange({ seed })} />
          <Select
            label="HOG block norm"
            placeholder={stages[0]!.descriptor.norm}
            clearable
            data={blockNorms}
            onChange={(norm) => onChange({ norm: norm ?? undefined })}
          />
          <Select
            label="Mirror images"
            placeholder="Yes"
            clearable
            data={['Yes', 'No']}
            onChange={(answer) => onChange({ mirror: answer ? answer === 'Yes' : undefined })}
          />
        </SimpleGrid>
        <Textarea
          label="Terms of the data"
          description="Kept in the model’s card, beside those of its datasets."
          maxLength={2000}
          onChange={(event) => onChange({ terms: event.currentTarget.value || undefined })}
        />
        {children}
      </MoreOptions>
    </>
  );
}
