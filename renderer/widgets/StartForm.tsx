import { useRef, useState, type ReactNode } from 'react';
import { DriverError, hasCode } from '../../protocol';
import { showFailedBuild } from '../state/builds';
import { reportError } from '../state/toasts';
import type { CallOptions } from '../transport';
import { Button } from './Button';
import { Field, TextInput } from './inputs';
import { ErrorNote, Spinner } from './states';

interface StartFormProps {
  /** The text of the button. */
  action: string;
  start: (options: CallOptions) => Promise<unknown>;
  disabled?: boolean;
  children: ReactNode;
}

/** A form that starts a session. It shows progress, can be cancelled, and keeps its input. */
export function StartForm({ action, start, disabled, children }: StartFormProps) {
  const [progress, setProgress] = useState<string>();
  const [error, setError] = useState<DriverError>();
  const form = useRef<HTMLFormElement>(null);
  const attempt = useRef<AbortController>(undefined);

  async function submit() {
    const { signal } = (attempt.current = new AbortController());
    setError(undefined);
    setProgress('Starting…');
    try {
      await start({ signal, onProgress: ({ message }) => setProgress(message) });
    } catch (failure) {
      // The person may have moved on to another tab.
      if (!form.current) reportError(failure);
      else if (!hasCode(failure, 'cancelled') && !showFailedBuild(failure))
        setError(DriverError.from(failure));
    }
    setProgress(undefined);
  }

  return (
    <form
      ref={form}
      className="start-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!progress && !disabled) void submit();
      }}
    >
      {children}
      {error && <ErrorNote error={error} />}
      <div className="start-actions">
        <Button type="submit" variant="primary" disabled={disabled || !!progress}>
          {action}
        </Button>
        {progress && (
          <>
            <Button onClick={() => attempt.current?.abort()}>Cancel</Button>
            <Spinner />
            <span className="muted truncate" role="status">
              {progress}
            </span>
          </>
        )}
      </div>
    </form>
  );
}

type TextFieldProps = Parameters<typeof TextInput>[0] & { label: string; hint?: string };

export function TextField({ label, hint, ...input }: TextFieldProps) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <TextInput mono {...control} {...input} />}
    </Field>
  );
}

/** The state of a form's text fields, and the props that tie a field to it. */
export function useFields<Name extends string>(initial: Record<Name, string>) {
  const [values, setValues] = useState(initial);
  const field = (name: Name) => ({
    value: values[name],
    onChange: (text: string) => setValues((old) => ({ ...old, [name]: text })),
  });
  return { values, setValues, field };
}
