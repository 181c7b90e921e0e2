// Finds the user's own code in the stacks that a runtime has printed.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, isAbsolute, normalize } from 'node:path';
import { promisify } from 'node:util';
import { withoutParameters } from '../../../../presentation/comparison';
import type { Finding, Frame } from '../../../../protocol';
import { isOwnCode } from '../../../../protocol/ownCode';
import { swallow } from '../../../platform/log';
import type { CallContext } from '../../context';
import type { PrintedFrame, Report } from './printed';

const MAX_FILES = 50_000;
const MAX_STACKS = 20;

export async function placed(
  { kind, summary, stacks, others }: Report,
  session: string,
  context: CallContext,
): Promise<Finding> {
  const { core, signal } = context;
  const sources = async (all: boolean) =>
    (await core.call('sourceFiles', { session, all, count: MAX_FILES }, { signal })).files;
  const files = [...(await sources(false)), ...(await sources(true)).filter(isOnDisk)];
  const program = core.session(session).debuggerRecord?.program ?? '';
  const resolved = async (printed: PrintedFrame[]) => {
    const stack = (await withLines(printed, program, context)).map((each, level) => ({
      ...withFullPath(each, files),
      level,
    }));
    return { stack, frame: stack.find(isOwnCode) };
  };
  let main;
  for (const stack of stacks.slice(0, MAX_STACKS)) if (!main?.frame) main = await resolved(stack);
  const related: Finding['related'] = [];
  if (kind === 'leak' && main?.frame)
    related.push({ role: 'allocated', frame: main.frame, stack: main.stack });
  for (const { role, stack: printed } of others) {
    const { stack, frame } = await resolved(printed);
    if (frame) related.push({ role, frame, stack });
  }
  return { kind, summary, frame: main?.frame, related };
}

const isOnDisk = (file: string) =>
  isAbsolute(file) && !file.startsWith('/usr/src/debug/') && existsSync(file);

/**
 * A runtime prints paths as the compiler was given them, and no library beside them. So a file
 * that is neither the program's nor on this machine is taken for a library's.
 */
function withFullPath({ file, line, ...frame }: Frame, files: string[]): Frame {
  if (!file) return frame;
  const path = normalize(file);
  const tail = `/${path.replace(/^(\.\.\/|\/)+/, '')}`;
  const full = isOnDisk(path) ? path : files.find((each) => `/${each}`.endsWith(tail));
  return full ? { ...frame, file: full, line } : frame;
}

/** For a sanitizer that has no symbolizer, or has been told not to use it. */
async function withLines(
  stack: PrintedFrame[],
  program: string,
  { core, signal }: CallContext,
): Promise<Frame[]> {
  const frames: Frame[] = [];
  const hasLines = stack.some(isOwnCode);
  for (const { offset, ...frame } of stack) {
    const { library = '' } = frame;
    // ThreadSanitizer gives only the last part of a path.
    const binary = basename(program) === library ? program : library;
    const isWanted = !hasLines && isAbsolute(binary) && isOwnCode({ file: '?', library: binary });
    const answer =
      offset && isWanted
        ? await promisify(execFile)('addr2line', ['-Cfie', binary, offset], {
            env: core.env,
            signal,
          }).catch(swallow('addr2line'))
        : undefined;
    const found = [...(answer?.stdout ?? '').matchAll(/^(.*)\n(.*):([1-9]\d*)/gm)].map(
      ([, name, file, line]) => ({
        level: 0,
        function: withoutParameters(name!),
        pc: frame.pc,
        file,
        line: Number(line),
      }),
    );
    frames.push(...(found.length > 0 ? found : [frame]));
  }
  return frames;
}
