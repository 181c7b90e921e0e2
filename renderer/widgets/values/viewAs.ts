// The "View as" menu of a value, and the forms that ask for a view's shape.
import { Brackets, FileText, Image, Network, Search, Shapes, Table2 } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { PIXEL_FORMATS } from '../../../presentation/pixels';
import type { Value } from '../../../protocol';
import type { DataView } from '../../../protocol/window';
import { showView, viewOf, type ViewKind } from '../../state/dataViews';
import type { Session } from '../../state/session';
import { showForm, type FormField } from '../FormDialog';
import type { MenuItem } from '../Menu';

export const VIEW_KINDS = {
  graph: { title: 'Graph', icon: Network, method: 'graph' },
  table: { title: 'Table', icon: Table2, method: 'table' },
  image: { title: 'Image', icon: Image, method: 'image' },
  text: { title: 'Text', icon: FileText, method: 'text' },
  find: { title: 'Find', icon: Search, method: 'findElements' },
} as const satisfies Record<ViewKind, { title: string; icon: LucideIcon; method: string }>;

const SIZES = 'A size may be an expression, which is read again at each stop.';

const FIELDS: Record<ViewKind, Partial<Record<keyof DataView, FormField>>> = {
  graph: {
    follow: { label: 'Members to follow', placeholder: 'all', hint: 'Such as: left, right' },
    limit: {
      label: 'Most nodes',
      initial: '200',
      options: ['50', '200', '1000', '5000'],
    },
  },
  table: {
    rows: { label: 'Rows' },
    columns: { label: 'Columns', hint: 'Leave it empty for an array of structs.' },
    stride: { label: 'Stride', placeholder: 'the columns', hint: 'In elements.' },
  },
  image: {
    width: { label: 'Width' },
    height: { label: 'Height' },
    stride: { label: 'Stride', placeholder: 'no padding', hint: 'In bytes.' },
    format: { label: 'Format', options: [{ value: '', label: 'By its type' }, ...PIXEL_FORMATS] },
  },
  text: { length: { label: 'Length', placeholder: 'up to its end' } },
  find: { length: { label: 'Length', placeholder: 'all of its elements' } },
};

export function askForShape(session: Session, view: DataView): void {
  const fields = Object.entries(FIELDS[view.kind]).map(([name, field]) => {
    const initial = view[name as keyof DataView] ?? field.initial;
    return [name, { ...field, initial: initial?.toString() }] as const;
  });
  showForm({
    title: `${VIEW_KINDS[view.kind].title}: ${view.expression}`,
    description: view.kind === 'graph' ? undefined : SIZES,
    fields: Object.fromEntries(fields),
    submitLabel: 'View',
    submit(values) {
      const given = Object.entries(values).map(([name, text]) => [name, text.trim() || undefined]);
      const limit = values.limit ? Number(values.limit) : undefined;
      showView(session, { ...view, ...(Object.fromEntries(given) as object), limit });
    },
  });
}

export function viewAsItem(session: Session, value: Value, askForLength?: () => void): MenuItem {
  const { expression, kind, type, pointsTo } = value;
  if (!expression) return undefined;
  const isSmartPointer = kind === 'container' && /^(const )?std::\w+_ptr</.test(type);
  const isPointer = !!pointsTo || isSmartPointer;
  const isStdArray = kind === 'struct' && type.includes('array<');
  const hasElements = !isPointer && (kind === 'array' || kind === 'container' || isStdArray);
  const isCharacters = kind === 'string' && !isPointer && type.includes('[');
  const isOfBytes = /char|int8_t|byte|\bu8\b/.test(type);

  function item(kind: ViewKind, label: string, needsShape: boolean): MenuItem {
    const view = viewOf(session, kind, expression!);
    const hasShape = view.rows ?? view.width ?? view.length;
    const asks = needsShape && !hasShape;
    return (
      session.supports(VIEW_KINDS[kind].method) && {
        label: asks ? `${label}…` : label,
        icon: VIEW_KINDS[kind].icon,
        run: () => (asks ? askForShape : showView)(session, view),
      }
    );
  }

  const isBuffer = isPointer || hasElements;
  const items = [
    askForLength && { label: 'Array…', icon: Brackets, run: askForLength },
    kind !== 'string' && (isBuffer || kind === 'struct') && item('graph', 'Graph', false),
    (isBuffer || isCharacters) && item('table', 'Table', isPointer),
    (isBuffer || kind === 'string') && item('image', 'Image', !type.includes('][')),
    (kind === 'string' || (isBuffer && isOfBytes)) && item('text', 'Text', false),
  ].filter(Boolean);
  return items.length > 0 && { label: 'View as', icon: Shapes, items };
}

export function findItem(session: Session, { expression, kind }: Value): MenuItem {
  return (
    !!expression &&
    (kind === 'array' || kind === 'container') &&
    session.supports('findElements') && {
      label: 'Find in elements',
      icon: Search,
      run: () => showView(session, viewOf(session, 'find', expression)),
    }
  );
}
