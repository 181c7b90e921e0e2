import { Binary, ChartLine, Copy, Eye, MemoryStick, Pencil, Radar } from 'lucide-react';
import type { Format, Value } from '../../../protocol';
import type { Session } from '../../state/session';
import { copyText } from '../../state/toasts';
import { addWatch } from '../../state/watches';
import { showForm } from '../FormDialog';
import type { MenuItem } from '../Menu';
import { whoWroteItem } from '../whoWroteItem';
import type { Choice, ValueRow } from './rows';
import { findItem, viewAsItem } from './viewAs';

const FORMATS: [string, Format | undefined][] = [
  ['Natural', undefined],
  ['Hexadecimal', 'hex'],
  ['Decimal', 'decimal'],
  ['Binary', 'binary'],
  ['Octal', 'octal'],
  ['Character', 'char'],
];

const isAggregate = ({ kind }: Value) =>
  kind === 'array' || kind === 'struct' || kind === 'container';

const WHOLE_LENGTH = 1 << 20;

export const isEditable = (session: Session, { value }: ValueRow): boolean =>
  session.supports('setValue') &&
  !session.view.past &&
  session.view.target === 'paused' &&
  session.view.connection !== 'core' &&
  !isAggregate(value) &&
  !value.readOnly &&
  !!value.expression;

export async function assign(session: Session, { value: { expression } }: ValueRow, value: string) {
  await session.act('setValue', { expression, value });
}

/** A row has only the start of a long string, so that is read again in full. */
export async function copyValue(session: Session, { value, stale }: ValueRow): Promise<void> {
  const { expression, kind, truncated } = value;
  const isReadable = !stale && !session.view.past && session.view.target === 'paused';
  const whole =
    truncated && kind === 'string' && expression && isReadable
      ? await session.act('evaluate', { expression, pure: true, maxLength: WHOLE_LENGTH })
      : value;
  if (whole)
    copyText(whole.value, whole.truncated ? 'Copied its start, as far as the dots.' : undefined);
}

function askForLength({ plain, choice }: ValueRow, choose: (choice: Choice) => void): void {
  showForm({
    title: `View ${plain.name} as an array`,
    fields: {
      length: {
        label: 'Number of elements',
        natural: true,
        initial: String(choice.length ?? 10),
        hint: 'Zero shows the pointer again.',
      },
    },
    submitLabel: 'View',
    submit: ({ length }) => choose({ length: Number(length) || undefined, open: true }),
  });
}

export function copyItems(session: Session, row: ValueRow): MenuItem[] {
  const { expression, address } = row.plain;
  return [
    { label: 'Copy value', icon: Copy, keys: 'Ctrl+C', run: () => copyValue(session, row) },
    !!expression && { label: 'Copy expression', run: () => copyText(expression) },
    !!address && { label: 'Copy address', run: () => copyText(address) },
  ];
}

interface Actions {
  choose: (choice: Choice) => void;
  edit: () => void;
}

/** What can be done with a value of the present stop. */
export function liveItems(session: Session, row: ValueRow, { choose, edit }: Actions): MenuItem[] {
  const { value, plain, choice } = row;
  const { expression, address, pointsTo } = plain;
  const canRead = !!expression && session.supports('children');
  const memory = pointsTo && pointsTo !== '0x0' ? pointsTo : address;
  const elements =
    value.kind === 'array' || value.kind === 'container' ? value.expression : undefined;
  return [
    isEditable(session, row) && { label: 'Edit value', icon: Pencil, keys: 'F2', run: edit },
    canRead && {
      label: 'Format',
      icon: Binary,
      items: FORMATS.map(([label, format]) => ({
        label,
        checked: choice.format === format,
        run: () => choose({ format }),
      })),
    },
    canRead &&
      viewAsItem(
        session,
        choice.length ? value : plain,
        pointsTo ? () => askForLength(row, choose) : undefined,
      ),
    findItem(session, value),
    'separator',
    !!expression &&
      !session.view.watches.includes(expression) && {
        label: 'Add to watches',
        icon: Eye,
        run: () => addWatch(session, expression),
      },
    !!expression &&
      session.supports('watch') && {
        label: 'Watch for writes',
        icon: Radar,
        run: () => session.act('watch', { expression, byAddress: !!address }),
      },
    !!expression && whoWroteItem(session, { expression }),
    !!elements && {
      label: 'Plot elements',
      icon: ChartLine,
      run: () => session.reveal('plot', { expression: elements, over: 'elements' }),
    },
    !!memory &&
      session.supports('readMemory') && {
        label: 'Show in memory',
        icon: MemoryStick,
        run: () => session.reveal('memory', { address: memory }),
      },
  ];
}
