import { useState } from 'react';
import type { ProgramMemory } from '../../protocol/window';
import { transport, type CallOptions } from '../transport';
import { Checkbox } from '../widgets/inputs';
import { PathField } from '../widgets/PathField';
import { StartForm, TextField, useFields } from '../widgets/StartForm';
import {
  joinEnvironment,
  joinWords,
  splitEnvironment,
  splitWords,
} from '../../presentation/shellWords';

function fieldsOf({ program = '', launch = {} }: Partial<ProgramMemory>) {
  const { args = [], cwd = '', env = {}, stdin = '' } = launch;
  return { program, args: joinWords(args), cwd, env: joinEnvironment(env), stdin };
}

/** `from` fills the form in. Choosing a program that is `known` does the same, if it is blank. */
export function LaunchForm({ from, known }: { from?: ProgramMemory; known: ProgramMemory[] }) {
  const { values, setValues, field } = useFields(fieldsOf(from ?? {}));
  const { program, args, cwd, env, stdin } = values;
  const [repeatable, setRepeatable] = useState(!!from?.launch.repeatable);
  const [valgrind, setValgrind] = useState(!!from?.launch.valgrind);

  function chooseProgram(path: string) {
    const memory = known.find((recent) => recent.program === path);
    const blank = !(args || cwd || env || stdin);
    setValues(memory && blank ? fieldsOf(memory) : { ...values, program: path });
    if (memory && blank) setRepeatable(!!memory.launch.repeatable);
    if (memory && blank) setValgrind(!!memory.launch.valgrind);
  }

  const start = (options: CallOptions) =>
    transport.call(
      'launch',
      {
        program,
        args: splitWords(args),
        env: splitEnvironment(env),
        cwd: cwd || undefined,
        stdin: stdin || undefined,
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
        onChange={chooseProgram}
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
      <Checkbox checked={repeatable} onChange={setRepeatable}>
        Repeatable: the same clock, random bytes and process id in every run
      </Checkbox>
      <Checkbox checked={valgrind} onChange={setValgrind}>
        Under valgrind: pause at each invalid access or use of an uninitialised value
      </Checkbox>
    </StartForm>
  );
}
