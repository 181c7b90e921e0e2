// Whatever a program or a client chose is written as code, where Markdown and HTML mean nothing.
import { oneLine, printable } from './text';

export function code(text: string): string {
  const ticks = ticksAround(text, 1);
  const padding = text.includes('`') || !text ? ' ' : '';
  return ticks + padding + oneLine(text) + padding + ticks;
}

export function fenced(text: string): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}\n${printable(text).trimEnd()}\n${ticks}`;
}

function ticksAround(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), least));
}
