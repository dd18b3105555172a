import type { ReactElement, ReactNode } from 'react';
import { Checkbox, Radio, Select, SimpleGrid, Stack, Text, Textarea } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { DEFAULT_MODEL, trainOptions, type TrainOptions } from '../../contracts/models.ts';
import { blockNorms } from '../../core/features/descriptor.ts';
import { NO_BASE } from '../../core/models/interface/training.ts';
import { trpc, type Outputs } from '../api/client.ts';
import { Note } from '../app/layout.tsx';
import { MoreOptions } from '../forms/more-options.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { SchemeField } from '../forms/scheme-field.tsx';
import { isPersonal, useModelsThat } from './model-field.tsx';

const NUMBERS = [
  ['stages', 'Stages (K)', 'Each stage moves the points closer.'],
  ['repeats', 'Repeats (J)', 'A fit runs the stages this often.'],
  ['starts', 'Starts per face', 'Each is a perturbed first guess.'],
  ['ridge', 'Ridge (λ / m)', 'More of it means less overfitting.'],
  ['pca', 'PCA components', 'Principal components shorten the features.'],
  ['elm', 'ELM hidden units', 'An extreme learning machine adds a random layer.'],
] as const;

/** The settings that only training from nothing takes. */
const FROM_NOTHING = ['views', 'stages', 'starts', 'ridge', 'norm', 'pca', 'elm'] as const;

type Preset = Outputs['models']['presets'][number];

export function usePresets(): Preset[] {
  return useQuery(trpc.models.presets.queryOptions()).data ?? [];
}

interface Props {
  value: TrainOptions;
  onChange: (change: Partial<TrainOptions>) => void;
  /** More fields for the Parameters section. */
  children: ReactNode;
}

/** The fields of the options that this preset takes. */
function PresetFields({ preset, onChange }: { preset: Preset } & Pick<Props, 'onChange'>): ReactElement {
  const { options, defaults = {} } = preset;
  return (
    <>
      {NUMBERS.filter(([name]) => options.includes(name)).map(([name, label, description]) => {
        const { minValue, maxValue, isInt } = trainOptions.shape[name].unwrap();
        return (
          <OptionalNumber
            key={name}
            label={label}
            description={description}
            placeholder={defaults[name]?.toString()}
            min={minValue!}
            max={maxValue!}
            allowDecimal={!isInt}
            onChange={(number) => onChange({ [name]: number })}
          />
        );
      })}
      {options.includes('norm') && (
        <Select
          label="HOG block norm"
          description="HOG is the histogram of oriented gradients."
          placeholder={defaults['norm']?.toString()}
          clearable
          data={blockNorms}
          onChange={(norm) => onChange({ norm: norm ?? undefined })}
        />
      )}
    </>
  );
}

function BaseField({ value, onChange }: Omit<Props, 'children'>): ReactElement {
  const models = useModelsThat('adapt').filter((model) => !isPersonal(model));
  const fromNothing = FROM_NOTHING.some((name) => value[name] !== undefined);
  return (
    <Select
      label="Base"
      description="With a base, a few labels are enough, and the model carries the base’s terms."
      placeholder={fromNothing ? 'None, because of the settings below' : DEFAULT_MODEL}
      clearable
      data={[
        { value: NO_BASE, label: 'None' },
        ...models.map(({ ref, name }) => ({ value: ref, label: name })),
      ]}
      value={value.base ?? null}
      onChange={(base) => onChange({ base: base ?? undefined })}
    />
  );
}

export function TrainFields({ value, onChange, children }: Props): ReactElement {
  const presets = usePresets();
  const preset = presets.find(({ name }) => name === value.preset);
  const choose = (chosen: string): void => {
    // The fields that the new preset lacks disappear, so their values must be cleared.
    const { options } = presets.find(({ name }) => name === chosen)!;
    const dropped = preset?.options.filter((name) => !options.includes(name)) ?? [];
    onChange({ ...Object.fromEntries(dropped.map((name) => [name, undefined])), preset: chosen });
  };
  return (
    <>
      <Radio.Group label="Preset" value={value.preset} onChange={choose}>
        <SimpleGrid cols={3} spacing="xs" mt={2}>
          {presets.map(({ name, title, description }) => (
            <Radio.Card key={name} value={name} className="choice">
              <Stack gap={0}>
                <Text size="sm" fw={600}>
                  {title}
                </Text>
                <Note>{description}</Note>
              </Stack>
            </Radio.Card>
          ))}
        </SimpleGrid>
      </Radio.Group>
      {preset?.options.includes('base') && <BaseField value={value} onChange={onChange} />}
      {preset?.options.includes('views') && (
        <Checkbox
          label="One model for each view"
          description="The views are frontal, three-quarter and profile. This needs labelled side views, such as synthesised ones."
          checked={value.views ?? false}
          onChange={(event) => onChange({ views: event.currentTarget.checked || undefined })}
        />
      )}
      <MoreOptions title="Parameters">
        <SchemeField
          placeholder="As the labels"
          value={value.scheme}
          onChange={(scheme) => onChange({ scheme })}
        />
        <SimpleGrid cols={3} spacing="xs">
          {preset && <PresetFields preset={preset} onChange={onChange} />}
          <OptionalNumber label="Seed" placeholder="1" min={0} onChange={(seed) => onChange({ seed })} />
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
          description="They are kept in the model’s card, beside those of its datasets."
          maxLength={2000}
          onChange={(event) => onChange({ terms: event.currentTarget.value || undefined })}
        />
        {children}
      </MoreOptions>
    </>
  );
}
