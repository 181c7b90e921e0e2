import { Braces, Download } from 'lucide-react';
import { useState } from 'react';
import { DriverError } from '../../../protocol';
import { transport } from '../../transport';
import { Button } from '../../widgets/Button';
import { Empty, ErrorState, Working } from '../../widgets/states';

interface InstallerProps {
  /** Says why it must be installed. */
  error: DriverError;
  onInstalled?: () => void;
}

export function Installer({ error, onInstalled }: InstallerProps) {
  const [running, setRunning] = useState<{ controller: AbortController; stage?: string }>();
  const [failure, setFailure] = useState<DriverError>();

  function install() {
    const controller = new AbortController();
    const { signal } = controller;
    setFailure(undefined);
    setRunning({ controller });
    transport
      .call(
        'installDecompiler',
        {},
        { signal, onProgress: ({ message }) => setRunning({ controller, stage: message }) },
      )
      .then(onInstalled, (thrown) => signal.aborted || setFailure(DriverError.from(thrown)))
      .finally(() => setRunning(undefined));
  }

  if (failure) return <ErrorState error={failure} onRetry={install} />;
  if (running) {
    return (
      <Working title="Installing the decompiler" hint={running.stage}>
        <Button onClick={() => running.controller.abort()}>Cancel</Button>
      </Working>
    );
  }
  return (
    <Empty
      icon={Braces}
      title={error.message}
      hint="This downloads angr from PyPI into a Python environment of its own, which takes 350 MB. Everything else works without it."
    >
      <Button variant="primary" icon={Download} onClick={install}>
        Install the decompiler
      </Button>
    </Empty>
  );
}
