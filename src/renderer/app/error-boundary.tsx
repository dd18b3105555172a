import { Button } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Empty } from './layout.tsx';

function startAfresh(): void {
  sessionStorage.clear();
  location.reload();
}

/** Shows a rendering error, after which React would otherwise leave the window empty. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    return (
      <Empty
        icon={IconAlertTriangle}
        title="This screen failed"
        text={`Your library is safe. ${this.state.message}`}
      >
        <Button onClick={startAfresh}>Reload</Button>
      </Empty>
    );
  }
}
