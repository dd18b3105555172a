import { createContext, use, type ReactElement, type ReactNode } from 'react';
import { ActionIcon, Button, Tooltip, type ButtonProps } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import { useStore } from '../app/store.ts';
import { canRun, type Action, type ActionContext } from './actions/action.ts';
import { actions, perform } from './actions/index.ts';
import type { EditorState } from './editor.ts';
import { chordLabel } from './keys.ts';

export const AnnotateContext = createContext<ActionContext | null>(null);

export function useAnnotate(): ActionContext {
  return use(AnnotateContext)!;
}

export function useEditor<Value>(select: (state: EditorState) => Value): Value {
  return useStore(useAnnotate().editor, select);
}

export function useActionState(action: Action): { disabled: boolean; isOn?: boolean; onClick: () => void } {
  const context = useAnnotate();
  return {
    disabled: useEditor(() => !canRun(action, context.editor)),
    isOn: useEditor(() => action.isOn?.(context.editor)),
    onClick: () => perform(context, [action]),
  };
}

export function keyOf({ keys }: Action): string {
  return chordLabel(keys?.[0] ?? '');
}

export function ActionIconButton({
  action,
  icon: Glyph,
  about,
}: {
  action: Action;
  icon: Icon;
  /** What it would act on. */
  about?: string | null;
}): ReactElement {
  const { isOn, ...button } = useActionState(action);
  return (
    <Tooltip label={`${action.label}${about ? ` “${about}”` : ''} (${keyOf(action)})`}>
      <ActionIcon
        className="action"
        variant={isOn ? 'light' : 'subtle'}
        color={isOn ? undefined : 'gray'}
        aria-label={action.label}
        data-repeats={action.repeats || action === actions.undo || action === actions.redo || undefined}
        aria-pressed={isOn}
        {...button}
      >
        <Glyph size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

/** A button with a short name for its action, and the key. */
export function ActionButton({
  action,
  children,
  ...buttonProps
}: ButtonProps & { action: Action; children: ReactNode }): ReactElement {
  const { isOn, ...button } = useActionState(action);
  return (
    <Tooltip label={action.label}>
      <Button
        variant={isOn ? 'light' : 'default'}
        px={8}
        justify="space-between"
        aria-pressed={isOn}
        fw={500}
        rightSection={
          <kbd className="key-hint" aria-hidden>
            {keyOf(action)}
          </kbd>
        }
        {...buttonProps}
        {...button}
      >
        {children}
      </Button>
    </Tooltip>
  );
}
