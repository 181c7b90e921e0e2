import { execFile } from 'node:child_process';
import { basename } from 'node:path';
import { DriverError, type Finding, type Frame } from '../../../../protocol';
import { findExecutable } from '../../../platform/executables';
import type { CallContext, Handler } from '../../context';
import { ifAvailable } from '../reading';
import { sanitizerReport, valgrindReport, withMessage } from './printed';

const OUTPUT_BYTES = 1 << 16;
const MAX_FILES = 50_000;
const MEMCHECK = [
  '-q',
  '--track-origins=yes',
  '--leak-check=full',
  '--show-leak-kinds=definite',
  '--fullpath-after=',
  '--exit-on-first-error=yes',
  '--error-exitcode=1',
];
/** Gives the program its input, and keeps only what goes to stderr. */
const WITH_INPUT = 'input=$1; shift; exec "$@" <"$input" >/dev/null';

export const diagnose: Handler<'diagnose'> = async ({ session: selector, hung }, context) => {
  const { core, signal } = context;
  const session = core.session(selector).id;
  const examined = await ifAvailable(core.call('examine', { session, hung }, { signal }));
  const { reason, target, exitCode } = await core.call('state', { session }, { signal });
  const start = core.session(session).debuggerRecord?.outputStart ?? 0;
  const read = (from: { tail: true } | { since: number }) =>
    ifAvailable(
      core.call('output', { session, pane: 'program', max: OUTPUT_BYTES, ...from }, { signal }),
    );
  const tail = await read({ tail: true });
  // What earlier runs printed is no evidence.
  const output = (tail && tail.offset < start ? await read({ since: start }) : tail)?.text ?? '';
  const found = examined?.finding;
  const isReported =
    reason === 'error'
      ? ['data-race', 'invalid-access'].includes(found?.kind ?? '')
      : target === 'exited' && exitCode !== 0;
  const printed = isReported ? sanitizerReport(output) : undefined;
  if (!printed) return { finding: found ? withMessage(found, output) : null };
  const placed = await withFullPaths(printed, session, context);
  return { finding: { ...placed, frame: found?.frame ?? placed.frame } };
};

/** What only a run with no debugger can show: memcheck's errors, or else LeakSanitizer's. */
export async function diagnoseAlone(
  session: string,
  { valgrind, seconds }: { valgrind?: boolean; seconds: number },
  context: CallContext,
): Promise<Finding | undefined> {
  const { core, signal, progress } = context;
  if (valgrind && !findExecutable('valgrind', core.env, core.cwd))
    throw new DriverError(
      'missing_tool',
      'Cannot find valgrind.',
      'Install it, as with `apt install valgrind`.',
    );
  if (!valgrind && !(await core.call('examine', { session }, { signal })).checksLeaks)
    return undefined;
  progress({
    message: valgrind
      ? 'Running the program under memcheck'
      : 'Running the program again, to look for leaks',
  });
  const { inputs, record } = core.session(session);
  const command = [
    ...(valgrind ? ['valgrind', ...MEMCHECK] : []),
    record.launch!.program!,
    ...(inputs.args ?? []),
  ];
  const options = {
    cwd: inputs.cwd,
    env: { ...core.env, ...inputs.env },
    signal,
    timeout: seconds * 1000,
    killSignal: 'SIGKILL' as const,
    maxBuffer: 64 << 20,
  };
  const log = await new Promise<string>((resolve) =>
    execFile(
      '/bin/sh',
      ['-c', WITH_INPUT, 'sh', inputs.stdin ?? '/dev/null', ...command],
      options,
      (_error, _out, stderr) => resolve(stderr),
    ),
  );
  signal.throwIfAborted();
  const finding = valgrind ? valgrindReport(log) : sanitizerReport(log);
  return finding && withFullPaths(finding, session, context);
}

/** A runtime prints paths as the compiler was given them. */
async function withFullPaths(
  finding: Finding,
  session: string,
  { core }: CallContext,
): Promise<Finding> {
  const { files } = await core.call('sourceFiles', { session, count: MAX_FILES });
  const full = (frame: Frame): Frame => {
    const tail = frame.file?.replace(/^(\.\.?\/)+/, '');
    const namesakes = tail ? files.filter((file) => basename(file) === basename(tail)) : [];
    return { ...frame, file: namesakes.find((file) => file.endsWith(tail!)) ?? frame.file };
  };
  return {
    ...finding,
    frame: finding.frame && full(finding.frame),
    related: finding.related.map((each) => ({
      ...each,
      frame: full(each.frame),
      stack: each.stack?.map(full),
    })),
  };
}
