import { useRef, useState, type ReactElement, type ReactNode } from 'react';
import { Button, Group, Menu, Popover, TextInput } from '@mantine/core';
import { IconBookmark, IconFilter, IconSearch } from '@tabler/icons-react';
import { hashKey, useQuery } from '@tanstack/react-query';
import { conditionsOf } from '../../contracts/filter-conditions.ts';
import { api, trpc } from '../api/client.ts';
import { announce, useMutate } from '../api/use-action.ts';
import { useDialog } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { Confirmation } from '../forms/prompts.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { ConditionPills, type FilterProps } from '../selection/condition-pills.tsx';
import { FilterFields } from '../selection/filter-fields.tsx';
import { SortMenu } from './sort-menu.tsx';

function SaveFilterDialog({ filter }: Pick<FilterProps, 'filter'>): ReactElement {
  const { data: saved = [] } = useQuery(trpc.filters.list.queryOptions());
  const open = useDialog();
  const [typed, setTyped] = useState('');
  const name = typed.trim();
  const save = async (overwrite: boolean): Promise<void> => {
    await api.filters.save.mutate({ name, filter, overwrite });
    announce(`Saved the filter “${name}”.`);
  };
  const ask = async (): Promise<void> =>
    open(
      <Confirmation destructive title={`Replace “${name}”?`} action="Replace" onSubmit={() => save(true)}>
        A saved filter has that name. Its conditions will be lost.
      </Confirmation>,
    );
  return (
    <FormDialog
      title="Save this filter"
      action="Save"
      disabled={!name}
      onSubmit={saved.some((one) => one.name === name) ? ask : () => save(false)}
    >
      <TextInput
        label="Name"
        data-autofocus
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

function SavedFilters({ filter, onChange }: FilterProps): ReactElement {
  const { data: saved = [] } = useQuery(trpc.filters.list.queryOptions());
  const open = useDialog();
  const act = useMutate();
  const save = (): void => open(<SaveFilterDialog filter={filter} />);
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <Button variant="default" leftSection={<IconBookmark size={15} />}>
          Saved
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={420} className="scrolls">
        {saved.map((one) => (
          <Menu.Item key={one.name} onClick={() => onChange(one.filter)}>
            {one.name}
          </Menu.Item>
        ))}
        {saved.length > 0 && <Menu.Divider />}
        <Menu.Item onClick={save}>Save this filter…</Menu.Item>
        {saved
          .filter((one) => hashKey([one.filter]) === hashKey([filter]))
          .map(({ name }) => (
            <Menu.Item key={name} color="red" onClick={() => act(() => api.filters.remove.mutate({ name }))}>
              Forget “{name}”
            </Menu.Item>
          ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function FilterBar({
  filter,
  onChange,
  children,
}: FilterProps & { children: ReactNode }): ReactElement {
  const search = useRef<HTMLInputElement>(null);
  useShortcuts({ F: () => search.current?.select() });
  return (
    <>
      <div className="bar folding">
        <TextInput
          aria-label="Search file names"
          placeholder="Search"
          leftSection={<IconSearch size={14} />}
          ref={search}
          flex="1 1 88px"
          miw={0}
          maw={200}
          maxLength={500}
          value={filter.text ?? ''}
          onChange={(event) => onChange({ ...filter, text: event.currentTarget.value || undefined })}
        />
        <Popover position="bottom-start" shadow="md" width={520} trapFocus returnFocus>
          <Popover.Target>
            <Button variant="default" leftSection={<IconFilter size={15} />}>
              Filter
            </Button>
          </Popover.Target>
          <Popover.Dropdown>
            <FilterFields filter={filter} onChange={onChange} />
          </Popover.Dropdown>
        </Popover>
        <SortMenu />
        <SavedFilters filter={filter} onChange={onChange} />
        <Group gap={8} ml="auto" wrap="nowrap" flex="none">
          {children}
        </Group>
      </div>
      {conditionsOf(filter).length > 0 && (
        <Group gap={6} px={10} pt={8}>
          <ConditionPills filter={filter} onChange={onChange} />
        </Group>
      )}
    </>
  );
}
