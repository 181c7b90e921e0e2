import type { IDockviewPanelProps } from 'dockview-react';
import { Component, useCallback, useState, useSyncExternalStore, type ReactNode } from 'react';
import { DriverError } from '../../protocol';
import { usePanelVisible, VisibleContext } from '../state/context';
import type { Panel } from '../state/contributions';
import { transport } from '../transport';
import { ErrorState } from '../widgets/states';

/** Keeps a bug in one panel from blanking the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: DriverError }> {
  override state: { error?: DriverError } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error: DriverError.from(error) };
  }

  override componentDidCatch(error: unknown) {
    transport.logSwallowed('render', error);
  }

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <ErrorState error={error} onRetry={() => this.setState({ error: undefined })} />;
  }
}

/** Mounts a panel when it is first seen, and then keeps it, so that it keeps its place. */
export function PanelFrame({ panel, api }: { panel: Panel; api: IDockviewPanelProps['api'] }) {
  const subscribe = useCallback(
    (changed: () => void) => {
      const listener = api.onDidVisibilityChange(changed);
      return () => listener.dispose();
    },
    [api],
  );
  const inFront = useSyncExternalStore(subscribe, () => api.isVisible);
  const visible = usePanelVisible() && inFront;
  const [seen, setSeen] = useState(visible);
  if (visible && !seen) setSeen(true);
  return (
    <section
      className="panel"
      data-panel={panel.id}
      aria-label={`${panel.title} panel`}
      inert={!visible}
      tabIndex={-1}
    >
      <VisibleContext value={visible}>
        <ErrorBoundary>{seen && <panel.component />}</ErrorBoundary>
      </VisibleContext>
    </section>
  );
}
