import type { DebugProtocol } from '@vscode/debugprotocol';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { DriverError, hasCode, type Frame } from '../../protocol';
import { isOwnCode } from '../../protocol/ownCode';
import type { Adapter, Requests } from './adapter';
import type { Container } from './handles';

/** A stack that has overflowed has a hundred thousand frames, and walking to its end takes seconds. */
const MAX_FRAMES = 1000;
const MAX_THREADS = 5000;
const MAX_SOURCES = 50_000;

export const stackRequests: Requests = {
  async threads(_, adapter) {
    if (adapter.stop.target === 'paused') {
      try {
        const { threads } = await adapter.call('threads', { count: MAX_THREADS });
        adapter.threads = threads.map(({ id, name, tid }) => ({
          id,
          name: `${name ?? 'thread'} (${tid})`,
        }));
      } catch (error) {
        if (!hasCode(error, 'running', 'not_running', 'busy', 'waiting', 'unsupported'))
          throw error;
      }
    }
    // Editors offer Pause only for a thread.
    const standIn = { id: 1, name: adapter.link?.info.title ?? 'program' };
    return { threads: adapter.threads.length > 0 ? adapter.threads : [standIn] };
  },

  async stackTrace(
    { threadId, startFrame: start = 0, levels }: DebugProtocol.StackTraceArguments,
    adapter,
  ) {
    const count = Math.min(levels || MAX_FRAMES, MAX_FRAMES);
    const { snapshot, thread: stopped } = adapter.stop;
    const thread = stopped === undefined ? undefined : threadId;
    const isInSnapshot =
      snapshot &&
      thread === stopped &&
      (!snapshot.moreFrames || start + count <= snapshot.frames.length);
    const { frames, more } = isInSnapshot
      ? {
          frames: snapshot.frames.slice(start, start + count),
          more: snapshot.moreFrames || snapshot.frames.length > start + count,
        }
      : await adapter.call('backtrace', { thread, start, count });
    return {
      stackFrames: frames.map((frame) => describeFrame(adapter, frame, thread)),
      // With more to come, any larger number makes the editor ask again.
      totalFrames:
        isInSnapshot && !snapshot.moreFrames
          ? snapshot.frames.length
          : start + frames.length + (more ? count : 0),
    };
  },

  scopes({ frameId }: DebugProtocol.ScopesArguments, adapter) {
    const scope = adapter.frames.get(frameId);
    const of = (name: string, kind: Container['kind'], expensive = false): DebugProtocol.Scope => ({
      name,
      presentationHint: expensive ? undefined : kind,
      variablesReference: adapter.containers.add({ kind, scope }),
      expensive,
    });
    return {
      scopes: [
        of('Locals', 'locals'),
        of('Globals', 'globals', true),
        of('Registers', 'registers'),
      ],
    };
  },

  source({ source }: DebugProtocol.SourceArguments) {
    const message = `There is no source for ${source?.name ?? 'this code'}.`;
    throw new DriverError('not_found', message, 'Use the disassembly, or set "sourceFileMap".');
  },

  async loadedSources(_, adapter) {
    const { files } = await adapter.call('sourceFiles', { count: MAX_SOURCES });
    return { sources: files.map((file) => adapter.placeOf(file).source) };
  },

  async modules({ startModule = 0, moduleCount }: DebugProtocol.ModulesArguments, adapter) {
    const { libraries } = await adapter.call('libraries', {});
    const page = libraries.slice(startModule, moduleCount ? startModule + moduleCount : undefined);
    const modules = page.map(({ path, start, end, debugInfo }) => ({
      id: path,
      name: basename(path),
      path,
      addressRange: start && `${start}-${end}`,
      symbolStatus: debugInfo ? 'Debug information' : 'No debug information',
    }));
    return { modules, totalModules: libraries.length };
  },
};

function describeFrame(adapter: Adapter, frame: Frame, thread?: number): DebugProtocol.StackFrame {
  const { file, line, level, pc, inlined, library } = frame;
  const place = file && existsSync(file) ? adapter.placeOf(file, line) : undefined;
  const isOwn = place && isOwnCode(frame);
  // At a crash in a library, the editor then opens the first frame that is the user's.
  if (place && !isOwn && adapter.stop.reason !== 'step')
    place.source.presentationHint = 'deemphasize';
  return {
    id: adapter.frames.add({ thread, frame: level }),
    name: inlined ? `${frame.function} (inlined)` : frame.function,
    line: 0,
    ...place,
    column: place ? adapter.firstColumn : 0,
    instructionPointerReference: pc,
    moduleId: library,
    presentationHint: isOwn ? undefined : 'subtle',
  };
}
