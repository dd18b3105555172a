import type { ReactElement } from 'react';
import { Button, Group, Text, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconMoon, IconSun } from '@tabler/icons-react';
import { IconButton } from '../forms/icon-button.tsx';
import { JobsButton } from '../jobs/job-list.tsx';
import { LibraryMenu } from '../library/upkeep/library-menu.tsx';
import mark from './mark.svg';
import { SCREENS } from './screens.ts';
import { useStudio, type Screen } from './studio.tsx';

export function Header({ libraryDir }: { libraryDir: string }): ReactElement {
  const { screen, go } = useStudio();
  const dark = useComputedColorScheme() === 'dark';
  // Mantine would switch transitions off with a style sheet that the content policy forbids.
  const { toggleColorScheme } = useMantineColorScheme({ keepTransitions: true });
  return (
    <header className="bar panel">
      <Group gap={8} w={232}>
        <img src={mark} width={20} height={20} alt="" />
        <Text component="h1" fw={650}>
          Lineament
        </Text>
      </Group>
      <Group component="nav" aria-label="Screens" gap={4} flex={1}>
        {Object.entries(SCREENS).map(([name, { label, icon: Glyph }]) => (
          <Button
            key={name}
            variant={name === screen ? 'light' : 'subtle'}
            color={name === screen ? undefined : 'gray'}
            aria-current={name === screen ? 'page' : undefined}
            leftSection={<Glyph size={16} />}
            onClick={() => go({ screen: name as Screen })}
          >
            {label}
          </Button>
        ))}
      </Group>
      <JobsButton />
      <LibraryMenu libraryDir={libraryDir} />
      <IconButton
        label={dark ? 'Light theme' : 'Dark theme'}
        icon={dark ? IconSun : IconMoon}
        onClick={toggleColorScheme}
      />
    </header>
  );
}
