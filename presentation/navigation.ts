import type { Definition, LayoutRow, Match, Result } from '../protocol';
import type { Paint } from './paint';
import { table } from './text';

export const kindOf = ({ kind, byText }: Definition): string =>
  byText ? `${kind}, by its text` : kind;

export const formatDefinition = (each: Definition, paint: Paint): string =>
  `${paint('green', `${each.file}:${each.line}`)}: ${paint('dim', `(${kindOf(each)})`)} ${each.text ?? ''}`;

export const formatMatch = ({ file, line, text }: Match, paint: Paint): string =>
  `${paint('green', `${file}:${line}`)}: ${text.trim()}`;

/** What a search did not cover, which matters most when it finds nothing. */
export function searchGap({ unreadable: [first, ...rest] }: Result<'search'>): string | undefined {
  const others = rest.length > 0 ? ` and ${rest.length} more` : '';
  return first && `Not searched, as it could not be read: ${first}${others}.`;
}

export const offsetOf = ({ offset, bitOffset }: LayoutRow): string =>
  `${offset ?? '?'}${bitOffset === undefined ? '' : `:${bitOffset}`}`;

export const sizeOf = ({ size, bits }: LayoutRow): string =>
  bits === undefined ? String(size) : `${bits} bit${bits === 1 ? '' : 's'}`;

export const labelOf = ({ kind, name }: LayoutRow): string =>
  kind === 'member' ? name || '(anonymous)' : `(${kind})`;

export function layoutSummary({ type, size, alignment, padding, note }: Result<'layout'>): string {
  const facts = [
    `${size} byte${size === 1 ? '' : 's'}`,
    alignment && `aligned to ${alignment}`,
    padding !== undefined && `${padding} of padding`,
  ];
  return `${type}: ${facts.filter(Boolean).join(', ')}${note ? `. ${note}` : ''}`;
}

export function formatLayout(layout: Result<'layout'>, paint: Paint): string {
  const rows = layout.rows.map((row) => [
    offsetOf(row),
    sizeOf(row),
    '  '.repeat(row.depth) + paint(row.kind === 'padding' ? 'yellow' : 'cyan', labelOf(row)),
    row.type ?? '',
  ]);
  const listed = rows.length > 0 ? [table([['offset', 'size', 'member', 'type'], ...rows])] : [];
  return [layoutSummary(layout), ...listed].join('\n');
}
