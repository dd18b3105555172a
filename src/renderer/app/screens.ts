import { lazy, type ComponentType } from 'react';
import {
  IconBrain,
  IconChartLine,
  IconFlask,
  IconLibraryPhoto,
  IconMicroscope,
  IconPencil,
  IconVectorSpline,
  IconVideo,
  type Icon,
} from '@tabler/icons-react';
import { LibraryScreen } from '../library/library-screen.tsx';
import type { Screen } from './studio.tsx';

function lazyScreen(load: () => Promise<ComponentType>): ComponentType {
  return lazy(async () => ({ default: await load() }));
}

/** The screens, in the order of their tabs. Only the first is loaded at the start. */
export const SCREENS: Record<Screen, { label: string; icon: Icon; view: ComponentType }> = {
  library: { label: 'Library', icon: IconLibraryPhoto, view: LibraryScreen },
  annotate: {
    label: 'Annotate',
    icon: IconPencil,
    view: lazyScreen(async () => (await import('../annotate/annotate-screen.tsx')).AnnotateScreen),
  },
  models: {
    label: 'Models',
    icon: IconBrain,
    view: lazyScreen(async () => (await import('../models/models-screen.tsx')).ModelsScreen),
  },
  inspect: {
    label: 'Inspect',
    icon: IconMicroscope,
    view: lazyScreen(async () => (await import('../inspect/inspect-screen.tsx')).InspectScreen),
  },
  compare: {
    label: 'Compare',
    icon: IconChartLine,
    view: lazyScreen(async () => (await import('../compare/compare-screen.tsx')).CompareScreen),
  },
  experiment: {
    label: 'Experiment',
    icon: IconFlask,
    view: lazyScreen(async () => (await import('../experiment/experiment-screen.tsx')).ExperimentScreen),
  },
  schemes: {
    label: 'Schemes',
    icon: IconVectorSpline,
    view: lazyScreen(async () => (await import('../schemes/schemes-screen.tsx')).SchemesScreen),
  },
  live: {
    label: 'Live',
    icon: IconVideo,
    view: lazyScreen(async () => (await import('../live/live-screen.tsx')).LiveScreen),
  },
};
