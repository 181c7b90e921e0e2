import { EditorView } from '@codemirror/view';
import {
  ArrowLeft,
  Binary,
  FileCode,
  FileQuestionMark,
  FolderOpen,
  LocateFixed,
  Search,
  Quote,
  SquareFunction,
  TriangleAlert,
} from 'lucide-react';
import { memo, useEffect, useMemo, useRef } from 'react';
import { baseName, folderOf } from '../../../presentation/text';
import { useSession, useSessionView, useSupports } from '../../state/context';
import { useQuery } from '../../state/query';
import { shownFrame } from '../../state/sessionView';
import { useSource } from '../../state/sources';
import { goBack } from '../../state/trail';
import { Button, IconButton } from '../../widgets/Button';
import { CallerBanner } from '../../widgets/CallerBanner';
import { LocateButton } from '../../widgets/LocateSource';
import { showQuickOpen } from '../../widgets/QuickOpen';
import { Banner, Empty, Loading, PanelBar } from '../../widgets/states';
import { findInFile } from './navigation';
import { SourceEditor } from './SourceEditor';
import { usePlace, useStalenessCheck } from './usePlace';
import './sourcePanel.css';

function takeFocus(view: EditorView): void {
  view.focus();
  // CodeMirror takes a view that is at its top when focused for one that lost its place, and goes back.
  view.dispatch({
    effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: 'center' }),
  });
}

function NoSource() {
  const session = useSession();
  const name = useSessionView((view) => shownFrame(view)?.function);
  const starting = useSessionView((view) => view.state === 'starting');
  const canDisassemble = useSupports('disassemble');
  const canOpen = useSupports('sourceFiles');
  const hasProgram = useSessionView((view) => !!view.info.program);
  const files = useQuery('sourceFiles', canOpen && hasProgram && !name ? { count: 1 } : undefined, {
    follows: 'symbols',
  });
  if (starting) return <Loading label="Starting the debugger…" />;
  if (files.data?.files.length === 0) {
    return (
      <Empty
        icon={FileCode}
        title="This program has no debug information"
        hint="Build it with -g to see its source and variables. Its machine code can be debugged as it is."
      >
        <Button icon={SquareFunction} onClick={() => session.showPanel('functions')}>
          Show its functions
        </Button>
        <Button icon={Quote} onClick={() => session.showPanel('strings', { focus: true })}>
          Show its strings
        </Button>
      </Empty>
    );
  }
  return (
    <Empty
      icon={FileCode}
      title={name ? `No source for ${name}` : 'No file is open'}
      hint={
        name
          ? 'This code was built without debug information.'
          : 'The source shows here when the program pauses.'
      }
    >
      {name && canDisassemble && (
        <Button icon={Binary} onClick={() => session.showPanel('disassembly')}>
          Show disassembly
        </Button>
      )}
      {!name && canOpen && (
        <Button icon={FolderOpen} onClick={() => showQuickOpen(session)}>
          Open a file or function
        </Button>
      )}
    </Empty>
  );
}

const FileBar = memo(function FileBar({ file }: { file: string }) {
  const session = useSession();
  const canOpen = useSupports('sourceFiles');
  const hasLine = useSessionView((view) => !!shownFrame(view)?.file);
  const canGoBack = useSessionView((view) => view.trail.length > 0);
  function showCurrentLine() {
    const { file: current, line } = shownFrame(session.view)!;
    session.reveal('source', { file: current!, line });
  }
  return (
    <PanelBar>
      <span className="source-name">{baseName(file)}</span>
      <span className="source-folder grow truncate small faint" title={file}>
        <bdi>{folderOf(file)}</bdi>
      </span>
      {canGoBack && (
        <IconButton
          icon={ArrowLeft}
          label="Go back"
          keys="Ctrl+Alt+-"
          onClick={() => goBack(session)}
        />
      )}
      <IconButton
        icon={LocateFixed}
        label="Show the current line"
        disabled={!hasLine}
        onClick={showCurrentLine}
      />
      <IconButton
        icon={Search}
        label="Find in this file"
        keys="Ctrl+F"
        onClick={() => findInFile(session)}
      />
      {canOpen && (
        <IconButton
          icon={FolderOpen}
          label="Open a file or function"
          keys="Ctrl+P"
          onClick={() => showQuickOpen(session)}
        />
      )}
    </PanelBar>
  );
});

export function SourcePanel() {
  const place = usePlace();
  const source = useSource(place?.file);
  const editor = useRef<() => EditorView>(null);
  const reveal = useMemo(() => place && { line: place.line ?? 1 }, [place]);
  const lines = source?.lines;
  const inFile = useSessionView((view) => view.frame?.file === place?.file);
  useStalenessCheck(lines && place?.file);

  useEffect(() => {
    if (place?.focus && lines)
      requestAnimationFrame(() => editor.current && takeFocus(editor.current()));
  }, [place, lines]);

  if (!place) return <NoSource />;
  const { file } = place;
  return (
    <>
      <FileBar file={file} />
      {inFile && <CallerBanner />}
      {source?.stale && (
        <Banner tone="warning" icon={TriangleAlert}>
          <strong>This file has changed since the program was built.</strong> Rebuild, then restart.
        </Banner>
      )}
      {lines && <SourceEditor ref={editor} file={file} lines={lines} reveal={reveal} />}
      {!source && <Loading />}
      {source?.error && (
        <Empty icon={FileQuestionMark} tone="warning" title={source.error.message}>
          <LocateButton file={file} />
        </Empty>
      )}
    </>
  );
}
