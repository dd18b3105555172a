import type { ReactElement, ReactNode } from 'react';
import { Checkbox, Radio, Select, SimpleGrid, Stack, Text, Textarea } from '@mantine/core';
import { trainOptions, type TrainOptions } from '../../contracts/models.ts';
import { isAamPreset } from '../../core/models/aam/presets.ts';
import { blockNorms } from '../../core/features/descriptor.ts';
import { presets, type Preset } from '../../core/models/sdm/train/presets.ts';
import { Note } from '../app/layout.tsx';
import { MoreOptions } from '../forms/more-options.tsx';
import { OptionalNumber } from '../forms/optional-number.tsx';
import { SchemeField } from '../forms/scheme-field.tsx';

const PRESETS: Record<TrainOptions['preset'], [title: string, about: string]> = {
  accurate: ['Accurate', 'It has the lowest error.'],
  fast: ['Fast', 'It trains and tracks fastest.'],
  thesis: ['Thesis', 'It uses exactly the published settings.'],
  aam: ['AAM', 'An active appearance model, with head pose.'],
  'aam-paper': ['AAM, as published', 'It uses grey levels and the basic update.'],
};

const NUMBERS = [
  ['stages', 'Stages (K)', 'Each stage moves the points closer.'],
  ['repeats', 'Repeats (J)', 'A fit runs the stages this often.'],
  ['starts', 'Starts per face', 'Each is a perturbed first guess.'],
  ['ridge', 'Ridge (λ / m)', 'More of it means less overfitting.'],
  ['pca', 'PCA components', 'Principal components shorten the features.'],
  ['elm', 'ELM hidden units', 'An extreme learning machine adds a random layer.'],
] as const;

/** Choosing an appearance model hides the SDM's fields, so their values must be cleared. */
const NO_SDM_OPTIONS = Object.fromEntries(
  [...NUMBERS.map(([name]) => name), 'norm', 'views'].map((name) => [name, undefined]),
);

interface Props {
  value: TrainOptions;
  onChange: (change: Partial<TrainOptions>) => void;
  /** More fields for the Parameters section. */
  children: ReactNode;
}

function SdmFields({ preset, onChange }: { preset: Preset } & Pick<Props, 'onChange'>): ReactElement {
  const { stages, repeats, starts, ridge } = preset;
  const usual = { stages: stages.length, repeats, starts: `Up to ${starts}`, ridge, pca: 'Off', elm: 'Off' };
  return (
    <>
      {NUMBERS.map(([name, label, description]) => {
        const { minValue, maxValue, isInt } = trainOptions.shape[name].unwrap();
        return (
          <OptionalNumber
            key={name}
            label={label}
            description={description}
            placeholder={String(usual[name])}
            min={minValue!}
            max={maxValue!}
            allowDecimal={!isInt}
            onChange={(number) => onChange({ [name]: number })}
          />
        );
      })}
      <Select
        label="HOG block norm"
        description="HOG is the histogram of oriented gradients."
        placeholder={stages[0]!.descriptor.norm}
        clearable
        data={blockNorms}
        onChange={(norm) => onChange({ norm: norm ?? undefined })}
      />
    </>
  );
}

export function TrainFields({ value, onChange, children }: Props): ReactElement {
  const { preset } = value;
  const choose = (chosen: TrainOptions['preset']): void =>
    onChange({ ...(isAamPreset(chosen) && NO_SDM_OPTIONS), preset: chosen });
  return (
    <>
      <Radio.Group label="Preset" value={preset} onChange={choose}>
        <SimpleGrid cols={3} spacing="xs" mt={2}>
          {trainOptions.shape.preset.unwrap().options.map((each) => (
            <Radio.Card key={each} value={each} className="choice">
              <Stack gap={0}>
                <Text size="sm" fw={600}>
                  {PRESETS[each][0]}
                </Text>
                <Note>{PRESETS[each][1]}</Note>
              </Stack>
            </Radio.Card>
          ))}
        </SimpleGrid>
      </Radio.Group>
      {!isAamPreset(preset) && (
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
          {!isAamPreset(preset) && <SdmFields preset={presets[preset]} onChange={onChange} />}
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
