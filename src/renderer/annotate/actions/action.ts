import type { Editor, Preferences, Step } from '../editor.ts';
import type { EditorCanvas } from '../editor-canvas.ts';

/** Everything that an action can work on. */
export interface ActionContext {
  editor: Editor;
  canvas: EditorCanvas;
  leave: () => void;
  showShortcuts: () => void;
  confirm: (title: string, text: string, action: string, then: () => void) => void;
}

/** One command. The keys, the buttons, the menu and the shortcut sheet are all made from these objects. */
export interface Action extends Step {
  /** If several actions share a key, the first that can run gets it. */
  keys?: string[];
  /** Whether holding the key repeats it. */
  repeats?: boolean;
  /** The key that is pressed gives the direction, so a menu cannot run it. */
  directional?: boolean;
  /** It changes the library, although it has no `undo` rule. */
  writes?: boolean;
  when?: (editor: Editor) => boolean;
  /** The state of an action that switches something on and off. */
  isOn?: (editor: Editor) => boolean;
  run: (context: ActionContext, step: Step, chord?: string) => unknown;
}

export const editable = (editor: Editor): boolean => editor.editable;
export const hasFace = (editor: Editor): boolean => editor.editable && editor.state.faces.length > 0;
export const hasPoints = (editor: Editor): boolean => editor.editable && editor.landmarks !== undefined;
export const hasPlaced = (editor: Editor): boolean => editor.editable && editor.placed.length > 0;
export const hasLabel = (editor: Editor): boolean => editor.editable && editor.frame!.status !== 'unlabelled';

export function toggleAction(label: string, key: string, name: keyof Preferences | 'pictureOnly'): Action {
  const isOn = (editor: Editor): boolean => editor.state[name];
  return { label, keys: [key], isOn, run: ({ editor }) => editor.set({ [name]: !isOn(editor) }) };
}

export function canRun(action: Action, editor: Editor): boolean {
  return editor.frame !== undefined && (action.when?.(editor) ?? true);
}
