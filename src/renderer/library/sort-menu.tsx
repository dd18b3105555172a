import { Button, Menu } from '@mantine/core';
import { IconCheck, IconSortAscending, IconSortDescending } from '@tabler/icons-react';
import { hashKey } from '@tanstack/react-query';
import { Fragment, type ReactElement } from 'react';
import type { FrameSort } from '../../contracts/library.ts';
import { fieldKey, fieldLabel, fieldsOf } from '../../core/measures/registry.ts';
import { INCLUDE_SEEN_LABEL } from '../../core/metrics/seen-counter.ts';
import { capitalised } from '../../core/wording.ts';
import { useFacets, useRuns } from '../api/queries.ts';
import { useStudio } from '../app/studio.tsx';

function Tick({ on }: { on: boolean }): ReactElement {
  return (
    <IconCheck size={14} visibility={on ? undefined : 'hidden'} aria-label={on ? 'Chosen' : undefined} />
  );
}

function Orders(): ReactElement {
  const { filter, sort, go } = useStudio();
  const runs = useRuns();
  const facets = useFacets({ datasetIds: filter.datasetIds });
  const keyOf = (order?: FrameSort): string => hashKey([order && { ...order, descending: undefined }]);
  const item = (label: string, order?: FrameSort): ReactElement => (
    <Menu.Item
      key={keyOf(order)}
      leftSection={<Tick on={keyOf(order) === keyOf(sort)} />}
      onClick={() => go({ sort: order })}
    >
      {label}
    </Menu.Item>
  );
  return (
    <>
      <Menu.Item
        disabled={!sort}
        leftSection={<Tick on={Boolean(sort?.descending)} />}
        onClick={() => go({ sort: { ...sort!, descending: !sort!.descending } })}
      >
        Descending
      </Menu.Item>
      {(sort?.by === 'error' || filter.error) && (
        <Menu.Item
          leftSection={<Tick on={Boolean(filter.includeSeen)} />}
          onClick={() => go({ filter: { ...filter, includeSeen: filter.includeSeen ? undefined : true } })}
        >
          {INCLUDE_SEEN_LABEL}
        </Menu.Item>
      )}
      <Menu.Divider />
      {item('As imported')}
      {item('Name', { by: 'name' })}
      {item('Status', { by: 'status' })}
      {Boolean(facets?.metadata.length) && <Menu.Label>Metadata</Menu.Label>}
      {facets?.metadata.map((key) => item(key, { by: 'metadata', key }))}
      {Boolean(facets?.measures.length) && <Menu.Label>Measures</Menu.Label>}
      {facets?.measures
        .flatMap(fieldsOf)
        .map((field) => item(capitalised(fieldLabel(field)), { by: 'measure', ...field }))}
      {runs.map(({ id: runId, name }) => (
        <Fragment key={runId}>
          <Menu.Label className="wraps">Run: {name}</Menu.Label>
          {item('Error', { by: 'error', runId, descending: true })}
          {item('Confidence', { by: 'confidence', runId })}
        </Fragment>
      ))}
    </>
  );
}

function sortName(sort: FrameSort): string {
  if (sort.by === 'measure') return fieldKey(sort);
  return sort.by === 'metadata' ? sort.key : sort.by;
}

export function SortMenu(): ReactElement {
  const { sort } = useStudio();
  const Glyph = sort?.descending ? IconSortDescending : IconSortAscending;
  return (
    <Menu position="bottom-start" width={240}>
      <Menu.Target>
        <Button variant={sort ? 'light' : 'default'} maw={170} leftSection={<Glyph size={15} />}>
          {sort ? `By ${sortName(sort)}` : 'Sort'}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={480} className="scrolls">
        <Orders />
      </Menu.Dropdown>
    </Menu>
  );
}
