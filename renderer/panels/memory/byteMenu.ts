import { Copy, Pencil } from 'lucide-react';
import { DriverError } from '../../../protocol';
import type { Session } from '../../state/session';
import { copyText } from '../../state/toasts';
import { addressItems } from '../../widgets/code/codeViews';
import { showForm } from '../../widgets/FormDialog';
import type { MenuItem } from '../../widgets/Menu';
import { whoWroteItem } from '../../widgets/whoWroteItem';
import { bytesFrom, digitsOf, toHex, type Block } from './bytes';

const COPIED_LENGTHS = [1, 8, 16, 64];

function askForBytes(session: Session, address: string): void {
  showForm({
    title: `Write at ${address}`,
    fields: { bytes: { label: 'Bytes', placeholder: 'de ad be ef', required: true } },
    submitLabel: 'Write',
    submit: ({ bytes }) => {
      const hex = bytes.replace(/\s|0x/g, '');
      if (!/^([0-9a-f]{2})+$/i.test(hex))
        throw new DriverError(
          'invalid_params',
          'These are not bytes.',
          'Give two hex digits for each.',
        );
      return session.call('writeMemory', { address, hex });
    },
  });
}

export function byteMenu(
  session: Session,
  selected: bigint,
  block: Block | undefined,
  editable: boolean,
): MenuItem[] {
  const address = toHex(selected);
  const bytes = bytesFrom(block, selected, 8).map(digitsOf);
  const pointer = bytes.length === 8 && toHex(BigInt(`0x${bytes.reverse().join('')}`));
  const copy = (length: number) => {
    const copied = bytesFrom(block, selected, length);
    const run = () => copyText(copied.map(digitsOf).join(' '));
    return { label: `${length}`, disabled: copied.length < length, run };
  };
  return [
    {
      label: 'Write bytes…',
      icon: Pencil,
      disabled: !editable,
      run: () => askForBytes(session, address),
    },
    whoWroteItem(session, { expression: address }),
    !!pointer && { label: `Follow ${pointer}`, run: () => session.revealAddress(pointer) },
    { label: 'Disassemble here', run: () => session.reveal('code', { location: address }) },
    ...addressItems(session, address),
    'separator',
    { label: 'Copy address', icon: Copy, run: () => copyText(address) },
    { label: 'Copy bytes', items: COPIED_LENGTHS.map(copy) },
  ];
}
