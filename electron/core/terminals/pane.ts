import type { PaneName } from '../../../protocol';
import type { Core } from '../core';
import type { Terminal } from '../hosts/host';
import { InputLog } from '../output/inputLog';
import { Spool } from '../output/spool';
import type { Session } from '../session';

export interface PaneParams {
  session?: string;
  pane: PaneName;
}

export interface PaneOutput {
  session: Session;
  terminal: Terminal;
  spool: Spool;
  input: InputLog;
}

export async function paneOutput(core: Core, params: PaneParams): Promise<PaneOutput> {
  const session = core.session(params.session);
  const terminal = await session.terminal();
  const spool = await terminal.spool(params.pane);
  const input = new InputLog(core.paths, session.id, params.pane, spool);
  return { session, terminal, spool, input };
}

export function isAdopted({ record: { placement } }: Session): boolean {
  return placement?.host === 'tmux' && placement.adopted === true;
}

/** Goes straight to the host, so it works whatever the debugger is doing. */
export async function sendInput(
  core: Core,
  params: PaneParams,
  bytes: Uint8Array,
  echoedText = '',
): Promise<{ offset: number }> {
  const session = core.session(params.session);
  session.assertMayAct();
  const spool = new Spool(core.paths, session.id, params.pane);
  const input = new InputLog(core.paths, session.id, params.pane, spool);
  const terminal = await session.terminal();
  const offset = input.record(echoedText);
  await terminal.send(params.pane, bytes);
  return { offset };
}
