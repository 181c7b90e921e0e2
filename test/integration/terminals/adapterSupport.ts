import type { Params } from '../../../electron/entries/library';
import { lineOf, program, sourceOf, type Sandbox } from '../../harness';

export const DEBUGGERS = {
  pdb: {
    source: 'orders.py',
    command: (mode: string) => ['python3', '-m', 'pdb', sourceOf('orders.py'), mode],
  },
  lldb: {
    source: 'orders.c',
    command: (mode: string) => ['lldb', '--', program('orders.c'), mode],
  },
};
export type Adapter = keyof typeof DEBUGGERS;

export function debug(
  box: Sandbox,
  adapter: Adapter,
  mode = 'plain',
  more?: Partial<Params<'term'>>,
) {
  return box.term({ adapter, command: DEBUGGERS[adapter].command(mode), ...more });
}

/** The line that holds `marker`, as a frame names it. */
export function place(adapter: Adapter, marker: string) {
  const { source } = DEBUGGERS[adapter];
  return { file: sourceOf(source), line: lineOf(source, marker) };
}

export function location(adapter: Adapter, marker: string) {
  const { file, line } = place(adapter, marker);
  return `${file}:${line}`;
}
