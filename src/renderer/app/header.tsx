import type { ReactElement } from 'react';
import { Button, Group, Text, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import {
  IconBrain,
  IconChartLine,
  IconLibraryPhoto,
  IconMoon,
  IconSun,
  type Icon,
} from '@tabler/icons-react';
import { IconButton } from '../forms/icon-button.tsx';
import { JobsButton } from '../jobs/job-list.tsx';
import { LibraryMenu } from '../library/upkeep/library-menu.tsx';
import mark from './mark.svg';
import { useStudio, type Screen } from './studio.tsx';

const TABS: [Screen, string, Icon][] = [
  ['library', 'Library', IconLibraryPhoto],
  ['models', 'Models', IconBrain],
  ['compare', 'Compare', IconChartLine],
];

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
        {TABS.map(([name, label, Glyph]) => (
          <Button
            key={name}
            variant={name === screen ? 'light' : 'subtle'}
            color={name === screen ? undefined : 'gray'}
            aria-current={name === screen ? 'page' : undefined}
            leftSection={<Glyph size={16} />}
            onClick={() => go({ screen: name })}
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
