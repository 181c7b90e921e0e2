import type { ISearchOptions, SearchAddon } from '@xterm/addon-search';
import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { useEffect, useState, type KeyboardEvent } from 'react';
import { IconButton } from '../widgets/Button';
import { TextInput } from '../widgets/inputs';

const OPTIONS: ISearchOptions = {
  decorations: {
    matchBorder: '#b97a00',
    matchOverviewRuler: '#b97a00',
    activeMatchBackground: '#b97a00',
    activeMatchColorOverviewRuler: '#b97a00',
  },
};

export function TerminalSearch({ search, onClose }: { search: SearchAddon; onClose: () => void }) {
  const [text, setText] = useState('');
  const [{ resultIndex, resultCount }, setResults] = useState({ resultIndex: -1, resultCount: 0 });

  useEffect(() => {
    const listener = search.onDidChangeResults(setResults);
    return () => {
      listener.dispose();
      search.clearDecorations();
    };
  }, [search]);

  // The latest output is at the bottom, so a search goes upwards.
  const older = (term = text) => search.findPrevious(term, OPTIONS);
  const newer = () => search.findNext(text, OPTIONS);

  function onKeyDown({ key, shiftKey }: KeyboardEvent) {
    if (key === 'Escape') onClose();
    else if (key === 'Enter' && shiftKey) newer();
    else if (key === 'Enter') older();
  }

  const position = resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`;
  return (
    <div className="terminal-search" role="search">
      <TextInput
        mono
        autoFocus
        aria-label="Find in terminal"
        placeholder="Find"
        value={text}
        onKeyDown={onKeyDown}
        onChange={(term) => {
          setText(term);
          older(term);
        }}
      />
      <span className="small faint" role="status">
        {text && (resultCount === 0 ? 'No match' : position)}
      </span>
      <IconButton icon={ChevronUp} label="Older match" keys="Enter" onClick={() => older()} />
      <IconButton icon={ChevronDown} label="Newer match" keys="Shift+Enter" onClick={newer} />
      <IconButton icon={X} label="Close search" keys="Escape" onClick={onClose} />
    </div>
  );
}
