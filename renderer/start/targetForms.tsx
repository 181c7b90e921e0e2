import { transport } from '../transport';
import { PathField } from '../widgets/PathField';
import { StartForm, TextField, useFields } from '../widgets/StartForm';

export function CoreForm() {
  const { values, field } = useFields({ core: '', program: '' });
  return (
    <StartForm
      action="Open core file"
      start={(options) => transport.call('launch', values, options)}
    >
      <PathField label="Core file" required {...field('core')} />
      <PathField
        label="Program"
        required
        placeholder="The executable that crashed"
        {...field('program')}
      />
    </StartForm>
  );
}

export function RemoteForm() {
  const { values, field } = useFields({ remote: '', program: '', sysroot: '' });
  const params = {
    remote: values.remote.trim(),
    program: values.program || undefined,
    sysroot: values.sysroot || undefined,
  };
  return (
    <StartForm action="Connect" start={(options) => transport.call('launch', params, options)}>
      <TextField
        label="Address"
        required
        placeholder="HOST:PORT"
        hint="Where gdbserver listens."
        {...field('remote')}
      />
      <PathField
        label="Program"
        placeholder="A local copy, for its symbols"
        {...field('program')}
      />
      <PathField
        label="Sysroot"
        kind="folder"
        placeholder="A local copy of its system's libraries"
        {...field('sysroot')}
      />
    </StartForm>
  );
}
