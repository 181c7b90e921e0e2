import { FolderOpen } from 'lucide-react';
import { useId, useRef, useState } from 'react';
import { reportError } from '../state/toasts';
import { platform, transport } from '../transport';
import { IconButton } from './Button';
import { Field, TextInput } from './inputs';

interface PathFieldProps {
  label: string;
  value: string;
  onChange: (path: string) => void;
  /** A path came from the native dialog. */
  onChosen?: (path: string) => void;
  hint?: string;
  kind?: 'file' | 'folder';
  placeholder?: string;
  required?: boolean;
}

/** A path on the debugger's machine: completed as it is typed, or chosen in a native dialog. */
export function PathField({ label, kind = 'file', ...props }: PathFieldProps) {
  const { hint, onChange, onChosen = onChange, ...input } = props;
  const listId = useId();
  const [completions, setCompletions] = useState<string[]>([]);
  const latest = useRef('');
  const { choosePath } = platform;

  async function edit(text: string) {
    onChange((latest.current = text));
    const { paths } = await transport.call('completePath', {
      text,
      foldersOnly: kind === 'folder',
    });
    if (latest.current === text) setCompletions(paths.filter((path) => path !== text));
  }

  async function browse() {
    const path = await choosePath?.(label, kind);
    if (path) onChosen(path);
  }

  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <div className="path-field">
          <TextInput
            mono
            list={listId}
            onChange={(text) => void edit(text).catch(reportError)}
            {...control}
            {...input}
          />
          <datalist id={listId}>
            {completions.map((path) => (
              <option key={path} value={path} />
            ))}
          </datalist>
          {choosePath && (
            <IconButton
              icon={FolderOpen}
              label={`Browse for a ${kind}`}
              onClick={() => void browse().catch(reportError)}
            />
          )}
        </div>
      )}
    </Field>
  );
}
