import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './app/studio.css';
import './app/no-eval.ts';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient, trpc } from './api/client.ts';
import { App } from './app/app.tsx';
import { ErrorBoundary } from './app/error-boundary.tsx';
import { guardAgainstRepeats } from './app/repeat-guard.ts';
import { cssVariables, theme } from './app/theme.ts';

const nonce = document.querySelector<HTMLElement>('meta[property=csp-nonce]')!.nonce!;

guardAgainstRepeats();

// Asked for side by side with what the window needs first, and not after it.
void queryClient.prefetchQuery(trpc.datasets.list.queryOptions());

createRoot(document.getElementById('root')!).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={cssVariables}
    defaultColorScheme="auto"
    getStyleNonce={() => nonce}
  >
    <QueryClientProvider client={queryClient}>
      <Notifications position="bottom-left" limit={4} containerWidth={260} />
      <ErrorBoundary>
        <App />
      </ErrorBoundary>
    </QueryClientProvider>
  </MantineProvider>,
);
