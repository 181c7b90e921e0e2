import type { Value } from '../protocol';
import type { Paint } from './paint';

export function formatValue(value: Value, paint: Paint): string {
  const note = value.uninitialized ? paint('dim', ' (uninitialized)') : '';
  return `${paint('cyan', value.name)} = ${value.value}${note}`;
}

/** A C string's value is its address and then its text; people look for the text. */
export function splitString(value: string): { text: string; address?: string } {
  const [, address, text = value] = /^(0x[0-9a-f]+) (?:<[^"]*> )?(\w*".*)$/s.exec(value) ?? [];
  return { text, address };
}
