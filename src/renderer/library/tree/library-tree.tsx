import { ActionIcon, Badge, Text, UnstyledButton } from '@mantine/core';
import {
  IconChevronDown,
  IconChevronRight,
  IconDatabase,
  IconFolderPlus,
  IconMovie,
  IconStack2,
  IconUser,
} from '@tabler/icons-react';
import { useRef, useState, type MouseEvent, type ReactElement } from 'react';
import { count } from '../../../core/wording.ts';
import type { Dataset } from '../../api/client.ts';
import { SideList } from '../../app/side-list.tsx';
import { useStudio } from '../../app/studio.tsx';
import { MoreMenu } from '../../forms/buttons.tsx';
import { DialogButton } from '../../forms/dialogs.tsx';
import { VirtualList } from '../../forms/virtual-list.tsx';
import { ImportDialog } from '../dialogs/import-dialog.tsx';
import { DatasetMenu, SubjectMenu } from './row-menus.tsx';
import { datasetKey, isChosen, scopeOf, useTreeRows, type TreeRow } from './rows.ts';

const INDENT = 14;

export function LibraryTree({ datasets }: { datasets: readonly Dataset[] }): ReactElement {
  const { filter, go } = useStudio();
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const anchor = useRef<string>(undefined);
  const openAtFirst = (datasets.length === 1 ? [datasets[0]!.id] : (filter.datasetIds ?? [])).map(datasetKey);
  const isOpen = (key: string): boolean => toggled[key] ?? openAtFirst.includes(key);
  const rows = useTreeRows(datasets, isOpen);
  const chosen = rows.filter((row) => isChosen(row, filter));
  const show = (shown: readonly TreeRow[]): void =>
    go({ filter: { ...filter, frameIds: undefined, ...scopeOf(shown) } });

  const choose = (row: TreeRow, event: MouseEvent): void => {
    // A filter cannot pair each sequence with its own subject, so only datasets and subjects go together.
    const alike = (other: TreeRow): boolean =>
      other === row || (other.opens && row.opens && other.depth === row.depth);
    const from = rows.findIndex(({ key }) => key === anchor.current);
    const to = rows.indexOf(row);
    if (event.shiftKey && from >= 0)
      return show(rows.slice(Math.min(from, to), Math.max(from, to) + 1).filter(alike));
    anchor.current = row.key;
    if (!event.ctrlKey && !event.metaKey) return show([row]);
    show(chosen.includes(row) ? chosen.filter((other) => other !== row) : [...chosen.filter(alike), row]);
  };

  const line = (row: TreeRow): ReactElement => {
    const { key, name, dataset, subject } = row;
    const Glyph = dataset ? IconDatabase : subject ? IconUser : IconMovie;
    const active = chosen.includes(row);
    return (
      <div
        key={key}
        className="item"
        data-active={active}
        style={{ paddingLeft: 4 + INDENT * row.depth + (row.opens ? 0 : 22) }}
      >
        {row.opens && (
          <ActionIcon
            size="xs"
            variant="transparent"
            color="gray"
            aria-label={`Contents of ${name}`}
            aria-expanded={isOpen(key)}
            onClick={() => setToggled({ ...toggled, [key]: !isOpen(key) })}
          >
            {isOpen(key) ? <IconChevronDown size={13} /> : <IconChevronRight size={13} />}
          </ActionIcon>
        )}
        <UnstyledButton className="item-main" aria-pressed={active} onClick={(event) => choose(row, event)}>
          <Glyph size={14} color="var(--mantine-color-dimmed)" />
          <Text
            inherit
            truncate
            flex={1}
            fw={dataset && 600}
            td={subject?.excluded ? 'line-through' : undefined}
            title={name}
          >
            {name}
          </Text>
        </UnstyledButton>
        {dataset?.synthetic && (
          <Badge size="xs" flex="none">
            Synthetic
          </Badge>
        )}
        <Text inherit c="dimmed" className="figures" mr={row.opens ? 0 : 26}>
          {subject?.split && `${subject.split} · `}
          {count(row.frames)}
        </Text>
        {row.opens && (
          <MoreMenu about={name} quiet={!dataset}>
            {dataset && <DatasetMenu dataset={dataset} />}
            {subject && (
              <SubjectMenu subjects={active ? chosen.flatMap((one) => one.subject ?? []) : [subject]} />
            )}
          </MoreMenu>
        )}
      </div>
    );
  };

  const everything = !filter.datasetIds && !filter.subjectIds && !filter.sequences;
  return (
    <SideList
      title="Datasets"
      tools={
        <DialogButton variant="default" leftSection={<IconFolderPlus size={15} />} dialog={<ImportDialog />}>
          Import
        </DialogButton>
      }
    >
      <div className="item" data-active={everything} style={{ paddingLeft: 26, paddingRight: 30 }}>
        <UnstyledButton className="item-main" aria-pressed={everything} onClick={() => show([])}>
          <IconStack2 size={14} color="var(--mantine-color-dimmed)" />
          All frames
        </UnstyledButton>
      </div>
      <VirtualList label="Datasets, subjects and sequences" items={rows}>
        {line}
      </VirtualList>
    </SideList>
  );
}
