import { createContext, use, useState, type ReactElement, type ReactNode } from 'react';
import { useSessionStorage } from '@mantine/hooks';
import type { FrameFilter } from '../../contracts/library.ts';

export type Screen = 'library' | 'models' | 'compare';

/** Where the user is. It outlives a change of screen, and a reload. */
interface Place {
  screen: Screen;
  /** The frames that the library shows. */
  filter: FrameFilter;
  model?: string;
  runIds?: number[];
}

interface Studio extends Place {
  go: (change: Partial<Place>) => void;
  /** The job whose progress or report is in front. */
  shownJob: number | undefined;
  showJob: (job: { jobId: number } | undefined) => void;
}

const StudioContext = createContext<Studio | null>(null);

export function StudioProvider({
  libraryDir,
  children,
}: {
  libraryDir: string;
  children: ReactNode;
}): ReactElement {
  const [place, setPlace] = useSessionStorage<Place>({
    key: `place:${libraryDir}`,
    defaultValue: { screen: 'library', filter: {} },
    getInitialValueInEffect: false,
  });
  const [shownJob, setShownJob] = useState<number>();
  const studio: Studio = {
    ...place,
    go: (change) => setPlace((current) => ({ ...current, ...change })),
    shownJob,
    showJob: (job) => setShownJob(job?.jobId),
  };
  return <StudioContext value={studio}>{children}</StudioContext>;
}

export function useStudio(): Studio {
  return use(StudioContext)!;
}
