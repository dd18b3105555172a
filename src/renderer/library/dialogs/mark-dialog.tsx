import { Autocomplete, SegmentedControl } from '@mantine/core';
import { useState, type ReactElement } from 'react';
import type { Mark } from '../../../contracts/library.ts';
import { capitalised, counted } from '../../../core/wording.ts';
import { announce, type Outputs } from '../../api/client.ts';
import { useFacets } from '../../api/queries.ts';
import { FormDialog } from '../../forms/form-dialog.tsx';

function describeMark(mark: Mark): string {
  switch (mark.kind) {
    case 'excluded':
      return mark.on ? 'Excluded' : 'Included';
    case 'tag':
      return mark.on ? `Gave the tag “${mark.name}” to` : `Took the tag “${mark.name}” from`;
    case 'group':
      return mark.value ? `Set ${mark.name} to “${mark.value}” for` : `Took the group ${mark.name} from`;
    case 'split':
      return mark.value ? `Set the split to “${mark.value}” for` : 'Took the split from';
  }
}

/** Says what a change of marks did. */
export function announceMark(
  mark: Mark,
  noun: 'frame' | 'subject',
  { changed, notes }: Outputs['frames']['mark'],
): void {
  announce([`${describeMark(mark)} ${counted(changed, noun)}.`, ...notes].join(' '));
}

interface Props {
  kind: 'tag' | 'group' | 'split';
  /** What is marked, as in "3 frames". */
  target: string;
  onMark: (mark: Mark) => Promise<unknown>;
}

export function MarkDialog({ kind, target, onMark }: Props): ReactElement {
  const facets = useFacets({ excluded: 'show' });
  const [verb, setVerb] = useState<'Set' | 'Remove'>('Set');
  const [name, setName] = useState('');
  const [typed, setTyped] = useState('');
  const on = verb === 'Set';
  const value = on ? typed : null;
  const asksName = kind !== 'split';
  const asksValue = kind !== 'tag' && on;
  const marks: Record<Props['kind'], Mark> = {
    tag: { kind: 'tag', name, on },
    group: { kind: 'group', name, value },
    split: { kind: 'split', value },
  };
  return (
    <FormDialog
      title={`${capitalised(kind)} of ${target}`}
      action={`${verb} the ${kind}`}
      width={400}
      disabled={(asksName && !name.trim()) || (asksValue && !typed.trim())}
      onSubmit={() => onMark(marks[kind])}
    >
      <SegmentedControl data={['Set', 'Remove']} value={verb} onChange={setVerb} />
      {asksName && (
        <Autocomplete
          label={capitalised(kind)}
          data-autofocus
          description={kind === 'group' && 'What you sort by, such as “glasses” or “age”.'}
          data={facets?.[`${kind}s`]}
          value={name}
          onChange={setName}
        />
      )}
      {asksValue && (
        <Autocomplete
          label={kind === 'split' ? 'Split' : 'Value'}
          data={kind === 'split' ? facets?.splits : []}
          value={typed}
          onChange={setTyped}
        />
      )}
    </FormDialog>
  );
}
