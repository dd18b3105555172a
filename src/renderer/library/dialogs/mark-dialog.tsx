import { useState, type ReactElement } from 'react';
import { Autocomplete, SegmentedControl } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Mark } from '../../../contracts/library.ts';
import { trpc } from '../../api/client.ts';
import { capitalised } from '../../app/format.ts';
import type { DialogProps } from '../../forms/dialogs.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';

interface Props extends DialogProps {
  kind: 'tag' | 'group' | 'split';
  /** What is marked, as in "3 frames". */
  target: string;
  onMark: (mark: Mark) => Promise<unknown>;
}

export function MarkDialog({ kind, target, onMark, onClose }: Props): ReactElement {
  const { data: facets } = useQuery(trpc.frames.facets.queryOptions({ filter: {} }));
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
      onClose={onClose}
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
