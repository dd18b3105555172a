import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { createContext, useRef, useState, type FormEvent, type ReactElement, type ReactNode } from 'react';
import { ErrorAlert } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { useCloseDialog } from './dialogs.tsx';

/** A field says here that it has put a dialog over the form, so that Escape closes only that one. */
export const SetCovered = createContext<(covered: boolean) => void>(() => {});

interface Props {
  title: string;
  /** The sentences above the fields. */
  intro?: ReactNode;
  /** The verb on the button. */
  action: string;
  /** The dialog closes when this resolves, and shows the job if it gives one. A rejection shows as an error. */
  onSubmit: () => Promise<unknown>;
  /** Replaces the usual way of closing. */
  onClose?: () => void;
  disabled?: boolean;
  destructive?: boolean;
  width?: number;
  children?: ReactNode;
}

function isStartedJob(answer: unknown): answer is { jobId: number } {
  return answer instanceof Object && 'jobId' in answer;
}

export function FormDialog(props: Props): ReactElement {
  const close = useCloseDialog();
  const { title, action, onSubmit, onClose = close, disabled, destructive, width = 460, children } = props;
  const [covered, setCovered] = useState(false);
  const submitting = useRef(false);
  const { showJob } = useStudio();
  const send = async (): Promise<void> => {
    const answer = await onSubmit();
    if (isStartedJob(answer)) showJob(answer);
  };
  const submission = useMutation({ mutationFn: send, onSuccess: onClose, meta: { showsError: true } });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    // The button shows that it is busy only after the next render, and a form can be sent without it.
    if (disabled || submitting.current) return;
    submitting.current = true;
    submission.mutate(undefined, { onSettled: () => (submitting.current = false) });
  };
  return (
    <Modal
      opened
      title={title}
      size={width}
      onClose={onClose}
      closeOnClickOutside={false}
      closeOnEscape={!covered}
    >
      <form onSubmit={submit}>
        <SetCovered value={setCovered}>
          <Stack gap="sm">
            {props.intro && <Text size="sm">{props.intro}</Text>}
            {children}
          </Stack>
        </SetCovered>
        <Stack className="dialog-footer" gap="sm">
          <ErrorAlert error={submission.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={destructive ? 'red' : undefined}
              disabled={disabled}
              loading={submission.isPending}
            >
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
