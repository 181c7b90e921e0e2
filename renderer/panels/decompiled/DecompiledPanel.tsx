import { CircleStop } from 'lucide-react';
import { useCallback, useEffect, useState } from 'react';
import type { FunctionInfo, Progress } from '../../../protocol';
import { holds, usePlace, useTrail } from '../../state/codeTrail';
import { usePanelVisible, useSession } from '../../state/context';
import { useReading } from '../../state/query';
import type { Session } from '../../state/session';
import { Button } from '../../widgets/Button';
import { CodeBar } from '../../widgets/code/CodeBar';
import { KeepsFocus } from '../../widgets/code/KeepsFocus';
import { Warnings } from '../../widgets/code/Warnings';
import { QueryView } from '../../widgets/QueryView';
import { Empty, ErrorState, PanelBar, Working } from '../../widgets/states';
import { Installer } from './Installer';
import { Pseudocode } from './Pseudocode';
import './decompiled.css';

export function DecompiledPanel() {
  const session = useSession();
  const visible = usePanelVisible();
  const trail = useTrail('decompiled');
  const place = usePlace(trail);
  const [progress, setProgress] = useState<Progress>();
  const [cancelled, setCancelled] = useState<string>();
  const { start } = place;
  const read = useCallback(
    (from: Session, location: string, signal: AbortSignal) =>
      from
        .read('decompile', { location }, { signal, onProgress: setProgress })
        .finally(() => setProgress(undefined)),
    [],
  );
  const query = useReading(read, start === cancelled ? undefined : start, { follows: 'symbols' });

  const shown = query.data?.function;
  // A look into a callee must not change how the program steps.
  const [home, setHome] = useState<FunctionInfo>();
  if (shown && shown !== home && holds(shown, trail.pc)) setHome(shown);
  useEffect(() => {
    session.setDecompiled(visible ? { home } : undefined);
    return () => session.setDecompiled(undefined);
  }, [session, visible, home]);

  function body() {
    const name = place.data?.name ?? 'it';
    if (place.error) return <ErrorState error={place.error} />;
    if (start && start === cancelled) {
      return (
        <Empty icon={CircleStop} title={`Stopped decompiling ${name}`}>
          <Button onClick={() => setCancelled(undefined)}>Decompile</Button>
        </Empty>
      );
    }
    if (progress) {
      const { message, done } = progress;
      return (
        <Working title={`Decompiling ${name}`} hint={done === undefined ? message : `${done}%`}>
          <Button onClick={() => setCancelled(start)}>Cancel</Button>
        </Working>
      );
    }
    if (query.error?.remedy === 'install_decompiler' && !query.stale)
      return <Installer error={query.error} onInstalled={query.retry} />;
    return (
      <QueryView query={query}>
        {(code) => (
          <>
            <Warnings warnings={[code.warning]} />
            <Pseudocode code={code} trail={trail} place={place.address} />
          </>
        )}
      </QueryView>
    );
  }

  return (
    <KeepsFocus>
      <PanelBar>
        <CodeBar kind="decompiled" trail={trail} info={shown} />
      </PanelBar>
      {body()}
    </KeepsFocus>
  );
}
