import { CircleAlert, X } from 'lucide-react';
import { useState } from 'react';
import type { FailedBuild, SessionInfo } from '../../protocol';
import { dismissFailedBuild, useBuilds } from '../state/builds';
import { reportError } from '../state/toasts';
import { TerminalView } from '../terminal/TerminalView';
import { transport } from '../transport';
import { Button, IconButton } from '../widgets/Button';
import { Banner, PanelBar, Spinner } from '../widgets/states';
import { Problems } from './Problems';
import './builds.css';

/** Below the tabs: a build's terminal while it runs, and its errors if it fails. */
export function BuildDrawer() {
  const { running, failed } = useBuilds();
  if (!running && !failed) return null;
  return (
    <section className="build" aria-label="Build">
      {running ? <Running {...running} /> : failed && <Failure {...failed} />}
    </section>
  );
}

function Running({ id, title }: SessionInfo) {
  const stop = () => void transport.call('keys', { session: id, keys: ['C-c'] }).catch(reportError);
  return (
    <>
      <PanelBar>
        <Spinner />
        <span className="grow truncate" role="status">
          Building: {title}
        </span>
        <Button onClick={stop}>Stop the build</Button>
      </PanelBar>
      <div className="panel-fill">
        <TerminalView key={id} session={id} pane="main" />
      </div>
    </>
  );
}

function Failure({ verdict, title, problems, output }: FailedBuild & { verdict: string }) {
  const [isRaw, setRaw] = useState(!problems.some(({ severity }) => severity === 'error'));
  const actions = (
    <>
      {problems.length > 0 && (
        <Button onClick={() => setRaw(!isRaw)}>
          {isRaw ? 'Show the errors' : 'Show the output'}
        </Button>
      )}
      <IconButton icon={X} label="Close the build" onClick={dismissFailedBuild} />
    </>
  );
  return (
    <>
      <Banner tone="danger" icon={CircleAlert} actions={actions}>
        <strong>{verdict}</strong> No session was changed. <code>{title}</code>
      </Banner>
      {isRaw ? (
        <div className="build-output" tabIndex={0} role="log" aria-label="The build's output">
          <pre className="mono selectable">{output}</pre>
        </div>
      ) : (
        <Problems problems={problems} />
      )}
    </>
  );
}
