import { Copy, Pencil } from 'lucide-react';
import { useState } from 'react';
import type { Register } from '../../../protocol';
import { useSession, useSessionView } from '../../state/context';
import { copyText } from '../../state/toasts';
import { AddressLink } from '../../widgets/AddressLink';
import { IconButton } from '../../widgets/Button';
import { classes } from '../../widgets/classes';
import { addressItems } from '../../widgets/code/codeViews';
import { InlineEdit } from '../../widgets/inputs';
import type { MenuItem } from '../../widgets/Menu';
import { VirtualList } from '../../widgets/VirtualList';
import { mayBeAddress, meaningOf } from './meaning';
import './registers.css';

interface RegisterListProps {
  registers: Register[];
  /** Those that differ from these are marked. */
  earlier?: Register[];
}

export function RegisterList({ registers, earlier = [] }: RegisterListProps) {
  const session = useSession();
  const editable = useSessionView(
    (view) => view.target === 'paused' && !view.past && view.connection !== 'core',
  );
  const [editing, setEditing] = useState<string>();
  const before = new Map(earlier.map(({ name, value }) => [name, value]));
  const edit = (index: number) => editable && setEditing(registers[index]!.name);

  function finishEditing(name: string, value?: string) {
    setEditing(undefined);
    if (value?.trim()) void session.act('setRegister', { name, value });
  }

  function renderRow(index: number) {
    const register = registers[index]!;
    const { name, value } = register;
    const label = <span className="register-name muted">{name}</span>;
    if (editing === name) {
      const onDone = (text?: string) => finishEditing(name, text);
      return (
        <>
          {label}
          <InlineEdit label={`Value of ${name}`} initial={value} onDone={onDone} />
        </>
      );
    }
    const was = before.get(name) ?? value;
    return (
      <>
        {label}
        <span
          className={classes('register-value truncate', was !== value && 'changed')}
          title={was === value ? value : `${value}\nwas ${was}`}
        >
          {mayBeAddress(value) ? <AddressLink address={value} inEditableRow={editable} /> : value}
        </span>
        <span className="faint truncate grow">{meaningOf(register)}</span>
        {editable && (
          <span className="row-actions">
            <IconButton
              icon={Pencil}
              label={`Edit ${name}`}
              tabIndex={-1}
              onClick={() => edit(index)}
            />
          </span>
        )}
      </>
    );
  }

  function menu(index: number): MenuItem[] {
    const { value } = registers[index]!;
    return [
      {
        label: 'Edit value',
        icon: Pencil,
        keys: 'F2',
        disabled: !editable,
        run: () => edit(index),
      },
      { label: 'Copy value', icon: Copy, run: () => copyText(value) },
      mayBeAddress(value) && { label: 'Go to address', run: () => session.revealAddress(value) },
      ...(mayBeAddress(value) ? addressItems(session, value) : []),
    ];
  }

  return (
    <VirtualList
      label="Registers"
      className="mono"
      count={registers.length}
      rowKey={(index) => registers[index]!.name}
      renderRow={renderRow}
      rowProps={(index) => ({ onDoubleClick: () => edit(index) })}
      onKey={(event, index) => {
        if (event.key !== 'Enter' && event.key !== 'F2') return;
        event.preventDefault();
        edit(index);
      }}
      menu={menu}
    />
  );
}
