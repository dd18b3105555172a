import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import type { MeasureOptions } from '../../contracts/measure-jobs.ts';
import type { Measure } from '../../core/measures/interface/measure.ts';
import { defaultMethod } from '../../core/measures/registry.ts';
import { api } from '../api/client.ts';
import { CheckField } from '../forms/fields.tsx';
import { SelectionDialog } from '../selection/selection-picker.tsx';
import { AllFacesField, MethodSelect } from './measure-fields.tsx';

export function EstimateDialog({
  measure,
  ...start
}: {
  measure: Measure;
  filter: FrameFilter;
  method?: string;
}): ReactElement {
  const [method, setMethod] = useState(start.method ?? defaultMethod(measure));
  const [faces, setFaces] = useState<MeasureOptions['faces']>('all');
  const [again, setAgain] = useState(false);
  return (
    <SelectionDialog
      filter={start.filter}
      title={`Estimate ${measure.label}`}
      action="Estimate"
      onSubmit={(filter) =>
        api.measures.estimate.mutate({ filter, measure: measure.name, method, faces, again })
      }
      intro="No labels are needed. The estimates are kept apart from any true values that a dataset has."
    >
      <MethodSelect measure={measure} value={method} onChange={setMethod} />
      <AllFacesField value={faces} onChange={setFaces} />
      <CheckField label="Replace this method’s earlier estimates" checked={again} onChange={setAgain} />
    </SelectionDialog>
  );
}
