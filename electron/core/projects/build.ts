import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { formatProblem } from '../../../presentation/projects';
import { DriverError, remedy, type FailedBuild } from '../../../protocol';
import { shellQuote } from '../../platform/executables';
import type { CallContext } from '../context';
import { discard } from '../lifecycle/stop';
import type { BuildStep } from '../session/registry';
import { openTerminal } from '../terminals/term';
import { problemsIn } from './problems';

/** Of a longer output, the start has the first error and the end has the verdict. */
const KEPT_BYTES = 1 << 20;
const SHOWN_PROBLEMS = 10;
const SHOWN_LINES = 15;
const WAIT_S = 3600;

export const shellStep = (line: string, cwd: string): BuildStep => ({
  title: line,
  command: ['/bin/sh', '-c', line],
  cwd,
});

/**
 * Runs the steps in one terminal, which every front end can show and type into, and which goes
 * once they end. Gives what a step with `capture` wrote to its standard output.
 */
export async function runBuild(
  steps: BuildStep[],
  context: CallContext,
  detached = true,
): Promise<string> {
  if (steps.length === 0) return '';
  const { core, progress } = context;
  const title = steps.at(-1)!.title;
  const capture = join(core.paths.runtime, `build-${core.registry.newId()}.out`);
  const script = steps.map((step) => scriptOf(step, capture)).join('\n');
  progress({ message: `Building: ${title}` });
  const session = await openTerminal(
    core,
    { command: ['/bin/sh', '-c', script], cwd: '/', detached },
    { title, role: 'build' },
  );
  try {
    await follow(session.id, title, context);
    const { code, signal } = await (await session.terminal()).waitForExit(context.signal);
    if (code !== 0)
      throw failure(
        title,
        signal ?? `status ${code}`,
        await wholeOutput(session.id, context),
        steps,
      );
    return steps.some((step) => step.capture) ? readFileSync(capture, 'utf8') : '';
  } finally {
    rmSync(capture, { force: true });
    await discard(core, session);
  }
}

function scriptOf({ title, command, cwd, env = {}, capture }: BuildStep, file: string): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const words = [...(assignments.length > 0 ? ['env', ...assignments] : []), ...command];
  return [
    `printf '> %s\\n' ${shellQuote(title)}`,
    `cd ${shellQuote(cwd)}`,
    words.map(shellQuote).join(' ') + (capture ? ` >${shellQuote(file)}` : ''),
  ]
    .join(' && ')
    .concat(' || exit');
}

async function follow(session: string, title: string, context: CallContext): Promise<void> {
  const { core, signal, progress } = context;
  for (let since = 0; ;) {
    const page = await core.call('output', { session, since, wait: WAIT_S }, { signal });
    if (page.text) progress({ message: `Building: ${title}`, output: page.text });
    if (page.ended) return;
    since = page.nextOffset;
  }
}

/** Read in one piece, because a progress bar is wiped by what comes after it. */
async function wholeOutput(session: string, { core }: CallContext): Promise<string> {
  const head = await core.call('output', { session, since: 0, max: KEPT_BYTES });
  if (!head.more) return head.text;
  const since = Math.max(head.nextOffset, head.totalBytes - KEPT_BYTES);
  const tail = await core.call('output', { session, since, max: KEPT_BYTES });
  return head.text + (since > head.nextOffset ? '\n[...]\n' : '') + tail.text;
}

function failure(title: string, how: string, output: string, steps: BuildStep[]): DriverError {
  const folders = steps.flatMap(({ cwd, outputFolder }) => [cwd, outputFolder ?? cwd]).reverse();
  const problems = problemsIn(output, folders);
  const errors = problems.filter(({ severity }) => severity === 'error');
  const shown =
    errors.length > 0
      ? errors.slice(0, SHOWN_PROBLEMS).map(formatProblem)
      : output.trimEnd().split('\n').slice(-SHOWN_LINES);
  const data: FailedBuild = { title, problems, output };
  const message = [`The build failed with ${how}.`, ...shown].join('\n');
  return new DriverError('build_failed', message, remedy('mend_build'), data);
}
