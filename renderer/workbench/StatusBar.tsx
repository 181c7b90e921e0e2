import { Disc, SquareTerminal } from 'lucide-react';
import { useShallow } from 'zustand/react/shallow';
import { nameOf } from '../../presentation/journal';
import type { Author } from '../../protocol';
import { useSessionView } from '../state/context';
import { isGone } from '../state/sessionView';
import { copyText } from '../state/toasts';
import { AuthorIcon } from '../widgets/AuthorIcon';

const isOther = ({ kind }: Author) => kind !== 'window';

function Facts() {
  const facts = useSessionView(
    useShallow(({ info, version, connection, programPid, thread, stop }) => [
      [info.adapter, version?.match(/\d+\.\d+\S*/g)?.at(-1)].filter(Boolean).join(' '),
      connection === 'core' ? 'core file' : connection !== 'launched' && connection,
      stop?.target === 'paused' && programPid && `pid ${programPid}`,
      stop?.target === 'paused' && thread && `thread ${thread}`,
    ]),
  );
  return facts.map((fact, index) => fact && <span key={index}>{fact}</span>);
}

function People() {
  const clients = useSessionView((view) => view.clients);
  const acting = useSessionView(({ acting }) =>
    acting && isOther(acting.author) ? acting : undefined,
  );
  const others = [
    ...new Map(clients.filter(isOther).map((client) => [`${client.kind} ${client.name}`, client])),
  ];
  return (
    <div className="people" role="group" aria-label="Connected clients">
      {acting && (
        <span className="status-item acting">
          <AuthorIcon author={acting.author} />
          {nameOf(acting.author)} is running <code className="truncate">{acting.command}</code>
        </span>
      )}
      {others.map(([key, client]) => (
        <span key={key} className="status-item" title={`This ${client.kind} is connected`}>
          <AuthorIcon author={client} />
          {nameOf(client)}
        </span>
      ))}
    </div>
  );
}

export function StatusBar() {
  const recording = useSessionView((view) => view.recording);
  const attachCommand = useSessionView((view) =>
    isGone(view) ? undefined : view.info.attachCommand,
  );
  return (
    <div className="status-bar">
      <Facts />
      {recording && (
        <span className="status-item danger">
          <Disc /> recording
        </span>
      )}
      <People />
      {attachCommand && (
        <button
          type="button"
          className="status-item"
          title={attachCommand}
          onClick={() => copyText(attachCommand)}
        >
          <SquareTerminal /> Copy tmux command
        </button>
      )}
    </div>
  );
}
