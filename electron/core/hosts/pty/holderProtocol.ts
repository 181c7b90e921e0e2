import type { PaneName } from '../../../../protocol';
import type { Exit, Screen, Size } from '../host';

interface InPane {
  pane: PaneName;
}

/**
 * What a holder serves, as JSON lines like those of a debugger. Bytes travel in base64, and a
 * request without an id gets no answer.
 */
export interface HolderMethods {
  /** `writer` is the script that spools the pane. */
  open(params: InPane & { writer: string }): object;
  /** Runs a command in the main pane. */
  start(params: { command: string[] }): { pid: number; programTty?: string };
  screen(params: InPane & { history: number }): Screen;
  drain(params: InPane): object;
  send(params: InPane & { bytes: string }): object;
  resize(params: InPane & Size): object;
  exit(params: { wait: boolean }): { exit?: Exit };
  /** From here on, the connection carries `MirrorEvent`s. */
  mirror(params: InPane): object;
  flow(params: { paused: boolean }): object;
  close(params: { how: 'gracefully' | 'now' }): object;
}

export type HolderMethod = keyof HolderMethods;
export type HolderParams<M extends HolderMethod> = Parameters<HolderMethods[M]>[0];
export type HolderResult<M extends HolderMethod> = ReturnType<HolderMethods[M]>;

export type MirrorEvent = { bytes: string } & ({ event: 'data' } | ({ event: 'reset' } & Size));
