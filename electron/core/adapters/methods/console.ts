import { DriverError, remedy, type Result, type StopMode } from '../../../../protocol';
import { swallow } from '../../../platform/log';
import { requireTypable } from '../dialogue';
import type { Exchange } from '../exchange';
import type { PromptDebugger } from '../promptDebugger';
import { interruptUntil, Job } from './job';
import { requireSuccess, type Call, type Methods } from './method';

/** Each stage of quitting gets this long before the debugger is killed. */
const QUIT_STAGE_MS = 1500;

export interface DebuggerProcess {
  exited: Promise<unknown>;
  /** Its end, however it comes, is now on purpose. */
  expectExit(): void;
  kill(): void;
}

export function consoleMethods(debug: PromptDebugger, child: DebuggerProcess): Methods {
  return {
    command: { serve: ({ text, timeout }, call) => runCommand(debug, text, timeout, call) },
    quit: {
      async serve({ mode }, call) {
        const canDetach = debug.program.isAttached && debug.profile.quit.detach;
        await quit(debug, child, mode ?? (canDetach ? 'detach' : 'terminate'), call);
        return {};
      },
    },
  };
}

async function runCommand(
  debug: PromptDebugger,
  text: string,
  timeout: number | undefined,
  call: Call,
): Promise<Result<'command'>> {
  const lines = text.split(/\r?\n/).filter((line) => line.trim());
  lines.forEach(requireTypable);
  const { author } = call.client;
  const exchanges: Exchange[] = [];
  let [began, stopBefore] = [performance.now(), debug.program.stop.stopId];
  const job = new Job<void>(debug, call, author, async (self) => {
    [began, stopBefore] = [performance.now(), debug.program.stop.stopId];
    for (const line of lines) {
      const action = await debug.act(line, author);
      exchanges.push(action.exchange);
      if (self.stopped || action.exchange.interrupts > 0) return;
      requireSuccess(action);
    }
  });
  if (await job.endsOrIsInterrupted(timeout)) await job.result;
  else if (debug.dialogue.current) exchanges.push(debug.dialogue.current);

  const { stop } = debug.program;
  const interrupted = exchanges.some(({ interrupts }) => interrupts > 0) || undefined;
  return {
    output: exchanges.map(({ output }) => output).join(''),
    truncated: exchanges.some(({ truncated }) => truncated) || undefined,
    timedOut: interrupted && (job.stopped === 'timeout' || undefined),
    interrupted,
    stop: debug.isRunning ? { target: 'running' } : stop.stopId === stopBefore ? undefined : stop,
    durationMs: Math.round((performance.now() - began) * 10) / 10,
    startOffset: exchanges[0]?.startOffset,
    endOffset: exchanges.at(-1)?.endOffset || undefined,
  };
}

async function quit(
  debug: PromptDebugger,
  child: DebuggerProcess,
  mode: StopMode,
  call: Call,
): Promise<void> {
  const { status, profile } = debug;
  const commands = mode === 'kill' ? [] : profile.quit[mode];
  if (!commands) {
    throw new DriverError(
      'unsupported',
      `${profile.name} cannot detach and leave the program running.`,
      remedy('terminate_instead'),
    );
  }
  const isAtRest = () => status.isSettled || status.state === 'waiting';
  if (mode !== 'kill') await interruptUntil(debug, isAtRest, QUIT_STAGE_MS);
  if (mode === 'detach' && !status.isSettled) throw status.refusal('detach');

  child.expectExit();
  if (mode !== 'kill' && status.isSettled) {
    const { author } = call.client;
    // The last command never reaches a prompt; if it does, the debugger has refused to go.
    const job = new Job<void>(debug, call, author, async () => {
      for (const command of commands) {
        const action = await debug.act(command, author);
        if (debug.program.stop.target === 'paused') requireSuccess(action);
      }
    });
    // Killing a debugger that has failed to detach would take the program with it.
    const given =
      mode === 'detach'
        ? job.result
        : job.endsWithin(QUIT_STAGE_MS / 1000).catch(swallow('adapter: quit'));
    await Promise.race([child.exited, given]);
  }
  child.kill();
  await child.exited;
}
