import { Command } from 'cmdk';
import { Search, type LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { Keys } from './Badge';
import { Modal, ModalTitle } from './Dialog';
import './picker.css';

export interface PickerItem {
  id: string;
  label: string;
  icon?: LucideIcon;
  detail?: string;
  keys?: string;
  run: () => unknown;
}

interface PickerProps {
  title: string;
  search: string;
  onSearch: (text: string) => void;
  /** Already filtered, best first. */
  picks: PickerItem[];
  empty: string;
  onClose: () => void;
}

/** A search box over a list, as in the command palette. */
export function Picker({ title, search, onSearch, picks, empty, onClose }: PickerProps) {
  const [chosen, setChosen] = useState({ first: '', id: '' });
  // Results come late, and the best one must then be the one that Enter takes.
  const first = picks[0]?.id ?? '';
  return (
    <Modal className="picker" onClose={onClose}>
      <ModalTitle className="visually-hidden">{title}</ModalTitle>
      <Command
        label={title}
        shouldFilter={false}
        loop
        vimBindings={false}
        value={chosen.first === first ? chosen.id : first}
        onValueChange={(id) => setChosen({ first, id })}
      >
        <div className="picker-search">
          <Search />
          <Command.Input value={search} onValueChange={onSearch} placeholder={title} />
        </div>
        <Command.List label="Results" hidden={picks.length === 0}>
          {picks.map(({ id, label, icon: Icon, detail, keys, run }) => (
            <Command.Item
              key={id}
              value={id}
              className="menu-item"
              onSelect={() => {
                onClose();
                run();
              }}
            >
              {Icon ? <Icon /> : <span className="lucide" />}
              <span className="truncate">{label}</span>
              <span className="row-detail truncate">{detail}</span>
              {keys && <Keys keys={keys} />}
            </Command.Item>
          ))}
        </Command.List>
        {picks.length === 0 && (
          <p className="picker-empty faint" role="status">
            {empty}
          </p>
        )}
      </Command>
    </Modal>
  );
}
