import { Button, Group, Menu, Popover, TextInput } from '@mantine/core';
import { IconBookmark, IconFilter, IconSearch } from '@tabler/icons-react';
import { hashKey, useQuery } from '@tanstack/react-query';
import { useRef, type ReactElement, type ReactNode } from 'react';
import { conditionsOf } from '../../contracts/filter-conditions.ts';
import { announce, api, runAction, trpc } from '../api/client.ts';
import { DialogItem, openDialog } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { NamePrompt } from '../forms/prompts.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { ConditionPills, type FilterProps } from '../selection/condition-pills.tsx';
import { FilterFields } from '../selection/filter-fields.tsx';
import { SortMenu } from './sort-menu.tsx';

function SavedFilters({ filter, onChange }: FilterProps): ReactElement {
  const { data: saved = [] } = useQuery(trpc.filters.list.queryOptions());
  const save = async (name: string, overwrite = false): Promise<void> => {
    if (!overwrite && saved.some((one) => one.name === name))
      return openDialog(
        <FormDialog
          destructive
          title={`Replace “${name}”?`}
          action="Replace"
          onSubmit={() => save(name, true)}
          intro="A saved filter has that name. Its conditions will be lost."
        />,
      );
    await api.filters.save.mutate({ name, filter, overwrite });
    announce(`Saved the filter “${name}”.`);
  };
  const prompt = <NamePrompt title="Save this filter" action="Save" onSubmit={(name) => save(name.trim())} />;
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
        <DialogItem dialog={prompt}>Save this filter…</DialogItem>
        {saved
          .filter((one) => hashKey([one.filter]) === hashKey([filter]))
          .map(({ name }) => (
            <Menu.Item
              key={name}
              color="red"
              onClick={() => runAction(() => api.filters.remove.mutate({ name }))}
            >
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
