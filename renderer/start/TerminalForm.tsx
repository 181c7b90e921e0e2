import type { HostName } from '../../protocol';
import { transport, type CallOptions } from '../transport';
import { Field, Select } from '../widgets/inputs';
import { PathField } from '../widgets/PathField';
import { StartForm, TextField, useFields } from '../widgets/StartForm';
import { useAnswer } from './useAnswer';
import { splitWords } from '../../presentation/shellWords';

const HOSTS = [{ value: '', label: 'Automatic' }, 'tmux', 'pty'];

export function TerminalForm() {
  const { values, field } = useFields({ command: '', cwd: '', adapter: '', host: '' });
  const { adapters = [] } = useAnswer('adapters').answer ?? {};

  const start = (options: CallOptions) =>
    transport.call(
      'launchTerminal',
      {
        command: splitWords(values.command),
        cwd: values.cwd || undefined,
        adapter: values.adapter || undefined,
        host: (values.host || undefined) as HostName | undefined,
      },
      options,
    );

  return (
    <StartForm action="Open terminal" start={start}>
      <TextField
        label="Command"
        placeholder="Your shell"
        hint="With an adapter, the command that starts that debugger, such as python3 -m pdb app.py."
        required={values.adapter !== ''}
        {...field('command')}
      />
      <PathField
        label="Working directory"
        kind="folder"
        placeholder="The app's own"
        {...field('cwd')}
      />
      <div className="start-pair">
        <Field label="Adapter">
          {(control) => (
            <Select
              options={[{ value: '', label: 'None' }, ...adapters]}
              {...control}
              {...field('adapter')}
            />
          )}
        </Field>
        <Field label="Host">
          {(control) => <Select options={HOSTS} {...control} {...field('host')} />}
        </Field>
      </div>
    </StartForm>
  );
}
