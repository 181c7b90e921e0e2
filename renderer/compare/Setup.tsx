import { useState } from 'react';
import { PathField } from '../widgets/PathField';
import { StartForm, TextField, useFields } from '../widgets/StartForm';
import { splitEnvironment, splitWords } from '../../presentation/shellWords';
import { isGone, titleOf } from '../state/sessionView';
import { useTabs } from '../state/tabs';
import { transport, type CallOptions } from '../transport';
import { Field, Select } from '../widgets/inputs';
import { BisectForm } from './BisectForm';
import { choosePair } from './store';

const NEW_SESSION = '';

/** One side: a session that exists, or a program to start one on. */
function useChoice(initial = NEW_SESSION) {
  const [session, setSession] = useState(initial);
  const { values, field } = useFields({ program: '', args: '', env: '', stdin: '' });

  async function open(options: CallOptions): Promise<string> {
    if (session) return session;
    const { program, args, env, stdin } = values;
    const launch = { program, args: splitWords(args), env: splitEnvironment(env) };
    const params = { ...launch, stdin: stdin || '/dev/null', detached: true };
    const { id } = await transport.call('spawn', params, options);
    // If the other side then fails, trying again must not start this one twice.
    setSession(id);
    return id;
  }

  return { session, setSession, field, open };
}

function SideFields({ title, choice }: { title: string; choice: ReturnType<typeof useChoice> }) {
  const sessions = useTabs((tabs) => tabs.sessions);
  const options = sessions
    .filter(({ view }) => view.info.adapter === 'gdb' && !isGone(view))
    .map(({ id, view }) => ({ value: id, label: `${titleOf(view.info)} (${id})` }));
  const { field } = choice;
  return (
    <fieldset className="compare-choice">
      <legend>{title}</legend>
      <Field label="Session">
        {(control) => (
          <Select
            {...control}
            value={choice.session}
            options={[{ value: NEW_SESSION, label: 'A new one' }, ...options]}
            onChange={choice.setSession}
          />
        )}
      </Field>
      {choice.session === NEW_SESSION && (
        <>
          <PathField label="Program" required placeholder="Built with -g" {...field('program')} />
          <TextField label="Arguments" {...field('args')} />
          <TextField label="Environment" placeholder="NAME=value" {...field('env')} />
          <PathField label="Standard input" placeholder="Empty" {...field('stdin')} />
        </>
      )}
    </fieldset>
  );
}

export function Setup() {
  const [first, second] = useTabs
    .getState()
    .sessions.filter(({ view }) => view.info.adapter === 'gdb' && !isGone(view))
    .slice(-2);
  const left = useChoice(first?.id);
  const right = useChoice(second?.id);

  async function start(options: CallOptions) {
    const chosen = { left: await left.open(options), right: await right.open(options) };
    choosePair(await transport.call('link', chosen));
  }

  return (
    <div className="start">
      <div className="start-page compare-setup">
        <header>
          <h1>Compare two runs</h1>
          <p className="muted">
            Step them side by side, or find the line where they first differ. They may be two
            builds, or one build with different arguments, input or environment.
          </p>
        </header>
        <div className="start-card">
          <StartForm action="Compare" start={start}>
            <div className="start-pair">
              <SideFields title="Left: the run that works" choice={left} />
              <SideFields title="Right: the run that does not" choice={right} />
            </div>
          </StartForm>
        </div>
        <header>
          <h2>Or find the commit that broke it</h2>
          <p className="muted">
            Your history is built and run in a private clone, down to the hunk and the line.
          </p>
        </header>
        <div className="start-card">
          <BisectForm />
        </div>
      </div>
    </div>
  );
}
