import { useState } from 'react';
import type { ProgramMemory } from '../../protocol/window';
import { transport, type CallOptions } from '../transport';
import { Checkbox } from '../widgets/inputs';
import { PathField } from '../widgets/PathField';
import { StartForm, TextField } from '../widgets/StartForm';
import {
  joinEnvironment,
  joinWords,
  splitEnvironment,
  splitWords,
} from '../../presentation/shellWords';

function settingsOf({ launch = {} }: Partial<ProgramMemory> = {}) {
  const { args = [], cwd = '', env = {}, stdin = '', build = '', sysroot = '', folder } = launch;
  const { repeatable = false, valgrind = false, qemu = false } = launch;
  const texts = { args: joinWords(args), cwd, env: joinEnvironment(env), stdin, build, sysroot };
  return { ...texts, folder, repeatable, valgrind, qemu };
}
type Settings = ReturnType<typeof settingsOf>;

/** `from` fills the form in. Until a field is edited, so does naming a program that is `known`. */
export function LaunchForm({ from, known }: { from?: ProgramMemory; known: ProgramMemory[] }) {
  const [program, setProgram] = useState(from?.program ?? '');
  const [edited, setEdited] = useState(from && settingsOf(from));
  const values = edited ?? settingsOf(known.find((recent) => recent.program === program));
  const { args, cwd, env, stdin, build, folder, sysroot, repeatable, valgrind, qemu } = values;
  const field = <K extends keyof Settings>(name: K) => ({
    value: values[name],
    onChange: (value: Settings[K]) => setEdited({ ...values, [name]: value }),
  });

  const start = (options: CallOptions) =>
    transport.call(
      'launch',
      {
        program,
        args: splitWords(args),
        env: splitEnvironment(env),
        cwd: cwd || undefined,
        stdin: stdin || undefined,
        ...(build && { build, folder: folder ?? (cwd || undefined) }),
        ...(qemu && { qemu, sysroot: sysroot || undefined }),
        repeatable: repeatable || undefined,
        valgrind: valgrind || undefined,
      },
      options,
    );

  return (
    <StartForm action="Start debugging" start={start}>
      <PathField
        label="Program"
        required
        placeholder="An executable, best built with -g"
        value={program}
        onChange={setProgram}
      />
      <TextField
        label="Arguments"
        hint="Quote as in a shell. Nothing is expanded."
        {...field('args')}
      />
      <TextField label="Environment" placeholder="NAME=value OTHER='two words'" {...field('env')} />
      <div className="start-pair">
        <PathField
          label="Working directory"
          kind="folder"
          placeholder="The app's own"
          {...field('cwd')}
        />
        <PathField
          label="Standard input"
          placeholder="The program's terminal"
          {...field('stdin')}
        />
      </div>
      <TextField
        label="Build command"
        placeholder="None, or one such as make"
        hint={`Runs in ${folder ?? 'the working directory'} before each start and restart.`}
        {...field('build')}
      />
      <Checkbox checked={repeatable} onChange={field('repeatable').onChange}>
        Repeatable: the same clock, random bytes and process id in every run
      </Checkbox>
      <Checkbox checked={valgrind} onChange={field('valgrind').onChange}>
        Under valgrind: pause at each invalid access or use of an uninitialised value
      </Checkbox>
      <Checkbox checked={qemu} onChange={field('qemu').onChange}>
        Under qemu: run a program that was built for another processor
      </Checkbox>
      {qemu && (
        <PathField
          label="Sysroot"
          kind="folder"
          placeholder="The cross compiler's libraries"
          {...field('sysroot')}
        />
      )}
    </StartForm>
  );
}
