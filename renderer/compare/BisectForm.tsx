import { useState } from 'react';
import { describeBisection } from '../../presentation/comparison';
import { splitWords } from '../../presentation/shellWords';
import { transport, type CallOptions } from '../transport';
import { PathField } from '../widgets/PathField';
import { StartForm, TextField, useFields } from '../widgets/StartForm';
import { Patch } from './Patch';
import { showFound } from './store';

const STEPS_SHOWN = 8;

export function BisectForm() {
  const { values, field } = useFields({
    cwd: '',
    good: '',
    bad: '',
    build: '',
    command: '',
    test: '',
  });
  const [lines, setLines] = useState<string[]>([]);
  const [patch, setPatch] = useState<string>();

  async function start({ signal, onProgress }: CallOptions) {
    const { cwd, good, bad, build, command, test } = values;
    const [program = '', ...args] = splitWords(command);
    const params = {
      cwd,
      good,
      build,
      program,
      args,
      bad: bad || undefined,
      test: test || undefined,
    };
    setLines([]);
    setPatch(undefined);
    const found = await transport.call('bisect', params, {
      signal,
      onProgress: (progress) => {
        onProgress?.(progress);
        // The comparison at the end has many steps, of which the latest is enough.
        if (!/^(Run|Experiment) \d/.test(progress.message))
          setLines((earlier) => [...earlier.slice(1 - STEPS_SHOWN), progress.message]);
      },
    });
    const report = describeBisection(found);
    const { divergence, patch } = found;
    setPatch(patch);
    setLines([...report, ...(divergence ? [divergence.summary] : [])]);
    if (divergence?.sessions)
      await showFound(divergence.sessions, divergence, { lines: report, patch });
  }

  return (
    <StartForm action="Bisect" start={start}>
      <PathField label="Project folder" kind="folder" required {...field('cwd')} />
      <div className="start-pair">
        <TextField label="Good commit" required placeholder="v1.2" {...field('good')} />
        <TextField label="Bad commit" placeholder="The working tree" {...field('bad')} />
      </div>
      <div className="start-pair">
        <TextField label="Build command" required placeholder="make" {...field('build')} />
        <TextField
          label="Command to run"
          required
          placeholder="./app input.txt"
          {...field('command')}
        />
      </div>
      <TextField
        label="Test command"
        placeholder="None: compare with the good commit"
        {...field('test')}
      />
      {lines.length > 0 && (
        <ol className="bisect-steps muted selectable" aria-label="Bisection">
          {lines.map((line, index) => (
            <li key={index}>{line}</li>
          ))}
        </ol>
      )}
      {patch && <Patch text={patch} />}
    </StartForm>
  );
}
