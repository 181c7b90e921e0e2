import type { PaneName } from '../../../protocol';
import type { Services } from '../context';
import type { Terminal } from '../hosts/host';
import { InputLog } from '../output/inputLog';
import { Spool } from '../output/spool';
import type { Session } from '../session/session';
import { within } from '../../platform/deadline';

/** A frozen host must not keep a reader from what is already spooled. */
const CATCH_UP_S = 2;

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

export async function paneOutput(core: Services, params: PaneParams): Promise<PaneOutput> {
  const session = core.session(params.session);
  const terminal = await session.terminal();
  const spool = await terminal.spool(params.pane);
  const input = new InputLog(core.paths, session.id, params.pane, spool);
  return { session, terminal, spool, input };
}

/** A stop can be announced while what the program printed is still on its way to the spool. */
export async function catchUp(
  { terminal, spool }: Pick<PaneOutput, 'terminal' | 'spool'>,
  pane: PaneName,
  signal: AbortSignal = new AbortController().signal,
): Promise<void> {
  await within(CATCH_UP_S, signal, (limit) => terminal.drain(pane, limit));
  await spool.flushed();
}

export function isAdopted({ record: { placement } }: Session): boolean {
  return placement?.host === 'tmux' && placement.adopted === true;
}

/** Goes straight to the host, so it works whatever the debugger is doing. */
export async function sendInput(
  core: Services,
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
