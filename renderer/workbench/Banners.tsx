import { CircleOff, Hand, MessageCircleQuestionMark, RotateCcw, TriangleAlert } from 'lucide-react';
import { nameOf } from '../../presentation/journal';
import type { Question } from '../../protocol';
import { useSession, useSessionView } from '../state/context';
import { restart } from '../state/runControl';
import { holdsControl, isGone } from '../state/sessionView';
import { Button } from '../widgets/Button';
import { Banner } from '../widgets/states';
import { FindingCard } from './FindingCard';

const LAST_LINES = 6;

const CAUSES: Record<Question['cause'], string> = {
  question: 'The debugger is asking a question.',
  pager: 'The debugger is waiting at its pager.',
  block: 'The debugger is reading a block of commands.',
  python: 'The debugger is at its Python prompt.',
  shell: 'The debugger is running a shell.',
  suspended: 'The debugger is suspended. Type fg in its shell.',
};

function Waiting() {
  const session = useSession();
  const waiting = useSessionView((view) => view.state === 'waiting');
  const question = useSessionView((view) => view.question);
  if (!waiting) return null;
  const answer = (text: string) => () => void session.act('type', { text, enter: true });
  const actions = (
    <>
      {/\(\[?y\]? or \[?n\]?\)/.test(question?.text ?? '') && (
        <>
          <Button onClick={answer('y')}>Yes</Button>
          <Button onClick={answer('n')}>No</Button>
        </>
      )}
      <Button onClick={() => session.showPanel('main', { focus: true })}>Go to the console</Button>
    </>
  );
  return (
    <Banner tone="accent" icon={MessageCircleQuestionMark} actions={actions}>
      <strong>{CAUSES[question?.cause ?? 'question']}</strong> <code>{question?.text}</code>
    </Banner>
  );
}

function Gone() {
  const session = useSession();
  const state = useSessionView((view) => isGone(view) && view.state);
  const adapter = useSessionView((view) => view.info.adapter);
  const lastOutput = useSessionView((view) => view.lastOutput);
  const exit = useSessionView((view) => view.debuggerExit);
  if (!state) return null;
  const failed = state === 'failed';
  const revivable = adapter === 'gdb';
  const actions = (
    <>
      {revivable && (
        <Button icon={RotateCcw} onClick={() => void restart(session)}>
          Restart gdb
        </Button>
      )}
      <Button onClick={() => void session.act('stop', {})}>Close</Button>
    </>
  );
  return (
    <Banner tone={failed ? 'danger' : 'neutral'} icon={CircleOff} actions={actions}>
      <strong>
        {failed
          ? `${adapter === 'terminal' ? 'The command' : adapter} died.`
          : 'This session has ended.'}
      </strong>
      {exit?.signal && ` It got ${exit.signal}.`}
      {exit?.code !== undefined && ` Its exit code was ${exit.code}.`}
      {revivable && ' Restarting brings it back with its breakpoints.'}
      {failed && lastOutput && (
        <pre className="last-output">
          {lastOutput.trimEnd().split('\n').slice(-LAST_LINES).join('\n')}
        </pre>
      )}
    </Banner>
  );
}

function Control() {
  const session = useSession();
  const holder = useSessionView((view) => view.holder);
  const ours = useSessionView(holdsControl);
  if (!holder) return null;
  const release = (
    <Button onClick={() => void session.act('releaseControl', {})}>Release control</Button>
  );
  return (
    <Banner tone={ours ? 'accent' : 'warning'} icon={Hand} actions={release}>
      <strong>{ours ? 'You have control.' : `Control is held by ${nameOf(holder)}.`}</strong> Others
      can look, but their actions are refused.
    </Banner>
  );
}

/** What the window did itself has its warnings as toasts. */
function StopWarnings() {
  const stop = useSessionView((view) => (view.target === 'paused' ? view.stop : undefined));
  if (!stop?.warnings || stop.author?.kind === 'window') return null;
  return (
    <Banner tone="warning" icon={TriangleAlert}>
      {stop.warnings.join(' ')}
    </Banner>
  );
}

export function Banners() {
  return (
    <>
      <Gone />
      <Waiting />
      <Control />
      <StopWarnings />
      <FindingCard />
    </>
  );
}
