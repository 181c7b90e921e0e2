import { ChevronDown, Download, SlidersHorizontal, X } from 'lucide-react';
import { useState, type ComponentType, type ReactNode } from 'react';
import type { DataView } from '../../../protocol/window';
import { useSession, useSessionView } from '../../state/context';
import { forgetView, keepView, viewOf, type ViewKind } from '../../state/dataViews';
import { reportError, toast } from '../../state/toasts';
import { platform } from '../../transport';
import { IconButton } from '../../widgets/Button';
import { BarInput } from '../../widgets/inputs';
import { openMenu } from '../../widgets/Menu';
import { Empty, PanelBar } from '../../widgets/states';
import { askForShape, VIEW_KINDS } from '../../widgets/values/viewAs';
import './views.css';

export interface ViewProps {
  view: DataView;
}

function Expression({ kind, shown = '' }: { kind: ViewKind; shown?: string }) {
  const session = useSession();
  const [text, setText] = useState(shown);
  return (
    <BarInput
      mono
      label="Expression"
      icon={VIEW_KINDS[kind].icon}
      value={text}
      onChange={setText}
      onEnter={() => text.trim() && keepView(session, viewOf(session, kind, text.trim()))}
    />
  );
}

interface ViewBarProps extends ViewProps {
  /** Absent while there is nothing to save. */
  file?: { type: string; content: () => Promise<string> | string; encoding?: 'base64' };
  children?: ReactNode;
}

/** The expression, the other remembered views of its kind, and what can be done with it. */
export function ViewBar({ view, file, children }: ViewBarProps) {
  const session = useSession();

  function chooseOther(opener: Element) {
    const remembered = session.view.dataViews.filter(({ kind }) => kind === view.kind);
    openMenu(opener, [
      ...remembered.map((each) => ({
        label: each.expression,
        checked: each === view,
        run: () => keepView(session, each),
      })),
      'separator',
      { label: 'Forget this view', icon: X, run: () => forgetView(session, view) },
    ]);
  }

  async function save({ type, content, encoding }: NonNullable<typeof file>) {
    const name = view.expression.replace(/\W+/g, ' ').trim().replaceAll(' ', '-') || view.kind;
    if (await platform.saveText(`${name}.${type}`, await content(), encoding)) toast('Saved.');
  }

  return (
    <PanelBar>
      <Expression kind={view.kind} shown={view.expression} />
      <IconButton
        icon={ChevronDown}
        label="Remembered views"
        onClick={(event) => chooseOther(event.currentTarget)}
      />
      {children}
      <IconButton
        icon={SlidersHorizontal}
        label="Settings of this view"
        onClick={() => askForShape(session, view)}
      />
      <IconButton
        icon={Download}
        label="Save as a file"
        disabled={!file}
        onClick={() => file && void save(file).catch(reportError)}
      />
    </PanelBar>
  );
}

/** A line below a view: what it shows, and what the pointer is at. */
export function ViewFooter({ summary, children }: { summary: string; children?: ReactNode }) {
  return (
    <div className="view-footer small muted">
      <span className="truncate" title={summary}>
        {summary}
      </span>
      {children}
    </div>
  );
}

export function ViewPanel({ kind, View }: { kind: ViewKind; View: ComponentType<ViewProps> }) {
  const view = useSessionView(({ dataViews }) => dataViews.find((each) => each.kind === kind));
  if (view) return <View key={view.expression} view={view} />;
  return (
    <>
      <PanelBar>
        <Expression kind={kind} />
      </PanelBar>
      <Empty
        icon={VIEW_KINDS[kind].icon}
        title="Nothing to show yet"
        hint="Type an expression, or right-click a value."
      />
    </>
  );
}
