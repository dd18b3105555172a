import type { ReactElement } from 'react';
import { Badge, Button, Menu } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { api, trpc } from '../../api/client.ts';
import { counted } from '../../app/format.ts';
import { useStudio } from '../../app/studio.tsx';
import { useDialog } from '../../forms/dialogs.tsx';
import { PathPrompt } from '../../forms/prompts.tsx';
import { SuspectsDialog } from '../../review/suspects-dialog.tsx';
import { SampleDialog } from '../../start/sample-dialog.tsx';
import { SynthesisDialog } from '../dialogs/synthesis-dialog.tsx';
import { BackupsDialog } from './backups-dialog.tsx';
import { ConflictsDialog } from './conflicts-dialog.tsx';
import { DuplicatesDialog } from './duplicates-dialog.tsx';

export function LibraryMenu({
  libraryDir,
  onShowKeys,
}: {
  libraryDir: string;
  onShowKeys: () => void;
}): ReactElement {
  const { showJob } = useStudio();
  const open = useDialog();
  const { data: disputed } = useQuery(trpc.conflicts.list.queryOptions({ limit: 1 }));
  const conflicts = disputed ? disputed.total + disputed.schemes.length : 0;
  const merge = (): void =>
    open((dialog) => (
      <PathPrompt
        {...dialog}
        title="Merge a colleague’s library"
        action="Merge"
        field={{ label: 'Their library folder', kinds: ['folder'] }}
        onSubmit={(path) => api.library.merge.mutate({ path }).then(showJob)}
      >
        Brings in their corrections and approvals. Where you both changed a frame or a scheme, yours stays and
        the conflict is listed. Their library is only read, and yours is backed up first.
      </PathPrompt>
    ));
  return (
    <Menu width={280}>
      <Menu.Target>
        <Button variant="subtle" color="gray" rightSection={<IconChevronDown size={14} />}>
          Manage
          {conflicts > 0 && (
            <Badge ml={6} color="orange">
              {counted(conflicts, 'conflict')}
            </Badge>
          )}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label className="wraps">{libraryDir}</Menu.Label>
        <Menu.Item onClick={() => open((dialog) => <BackupsDialog {...dialog} />)}>Backups…</Menu.Item>
        <Menu.Item onClick={() => open((dialog) => <DuplicatesDialog {...dialog} />)}>Duplicates…</Menu.Item>
        <Menu.Item onClick={() => open((dialog) => <SuspectsDialog {...dialog} />)}>
          Suspect labels…
        </Menu.Item>
        <Menu.Item onClick={merge}>Merge a colleague’s library…</Menu.Item>
        <Menu.Item onClick={() => open((dialog) => <ConflictsDialog {...dialog} />)}>Conflicts…</Menu.Item>
        <Menu.Divider />
        <Menu.Item onClick={() => open((dialog) => <SynthesisDialog {...dialog} />)}>
          Render 3D scans…
        </Menu.Item>
        <Menu.Item onClick={() => open((dialog) => <SampleDialog {...dialog} />)}>
          Build the sample lab…
        </Menu.Item>
        <Menu.Item rightSection="?" onClick={onShowKeys}>
          Keys
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
