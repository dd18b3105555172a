import { Button, Tooltip, type ButtonProps } from '@mantine/core';
import { createContext, use, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import { useStore } from '../app/store.ts';
import { IconButton } from '../forms/buttons.tsx';
import { canRun, type Action, type ActionContext } from './actions/action.ts';
import { actions, perform } from './actions/index.ts';
import { Editor, type EditorState } from './editor.ts';
import { chordLabel } from './keys.ts';

export const AnnotateContext = createContext<ActionContext | null>(null);

export function useAnnotate(): ActionContext {
  return use(AnnotateContext)!;
}

export function useEditor<Value>(select: (state: EditorState) => Value): Value {
  return useStore(useAnnotate().editor, select);
}

export function useNavigator<Value>(select: (state: Editor['navigator']['state']) => Value): Value {
  return useStore(useAnnotate().editor.navigator, select);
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
  ...look
}: { action: Action } & Pick<ComponentProps<typeof IconButton>, 'icon' | 'about'>): ReactElement {
  const { isOn, ...button } = useActionState(action);
  const repeats = action.repeats || action === actions.undo || action === actions.redo;
  return (
    <IconButton
      className="action"
      label={action.label}
      keys={keyOf(action)}
      data-repeats={repeats || undefined}
      aria-pressed={isOn}
      {...look}
      {...button}
    />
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

/** A slider that gives up the focus after a drag, so that the screen's shortcuts keep working. */
export function Range({
  onSlide,
  ...input
}: ComponentProps<'input'> & { onSlide: (value: number) => void }): ReactElement {
  return (
    <input
      type="range"
      className="range"
      onChange={(event) => onSlide(event.currentTarget.valueAsNumber)}
      onPointerUp={(event) => event.currentTarget.blur()}
      {...input}
    />
  );
}
