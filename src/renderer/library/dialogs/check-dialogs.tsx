import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../../contracts/library.ts';
import { api } from '../../api/client.ts';
import { CheckField, SelectField } from '../../forms/fields.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { SelectionDialog } from '../../selection/selection-picker.tsx';

type Props = { filter: FrameFilter };

/** The Hamming distances between perceptual hashes within which pictures are compared. */
const DISTANCES = [
  { value: 0, label: 'Only among the closest matches' },
  { value: 4, label: 'Widely enough for most copies' },
  { value: 7, label: 'Widest, for tiny or badly compressed copies' },
];

export function CheckDialog({ filter }: Props): ReactElement {
  const [decode, setDecode] = useState(false);
  return (
    <FormDialog
      title="Check source files"
      action="Check"
      onSubmit={() => api.frames.check.mutate({ filter, decode })}
      intro="This flags the frames whose file is missing, or has changed since it was labelled."
    >
      <CheckField
        label="Read every picture too, to find broken ones (slower)"
        checked={decode}
        onChange={setDecode}
      />
    </FormDialog>
  );
}

export function DuplicateSearchDialog(start: Props): ReactElement {
  const [distance, setDistance] = useState(4);
  return (
    <SelectionDialog
      filter={start.filter}
      title="Find duplicates"
      action="Find"
      onSubmit={(filter) => api.duplicates.find.mutate({ filter, distance })}
    >
      <SelectField
        label="Search"
        description="Resized and re-encoded copies count. Other photos of the same sitting do not."
        data={DISTANCES}
        value={distance}
        onChange={setDistance}
      />
    </SelectionDialog>
  );
}
