import { defaultFilter } from 'cmdk';
import { useState } from 'react';
import type { Command } from '../state/contributions';
import { Picker } from '../widgets/Picker';

export function Palette({ commands, onClose }: { commands: Command[]; onClose: () => void }) {
  const [search, setSearch] = useState('');
  const picks = commands
    .map((command) => ({ command, score: search ? defaultFilter(command.title, search) : 1 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ command: { id, title, icon, keys, run } }) => ({
      id,
      label: title,
      icon,
      keys: keys?.[0],
      run,
    }));
  return (
    <Picker
      title="Run a command"
      search={search}
      onSearch={setSearch}
      picks={picks}
      empty="No command matches."
      onClose={onClose}
    />
  );
}
