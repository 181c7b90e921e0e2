import { joinWords } from '../../presentation/shellWords';
import type { Author, Breakpoint, DebuggerMethod, DebuggerStatus, Frame } from '../../protocol';
import type {
  DriverError,
  Params,
  Question,
  Result,
  SessionInfo,
  SessionState,
  Snapshot,
  Stop,
  Value,
} from '../../protocol';
import type { DataView } from '../../protocol/window';

/** A stop on the timeline. One from before the window opened has no snapshot. */
export interface PastStop {
  id: number;
  stop: Stop;
  time: string;
  command?: string;
  watches?: Record<string, Value>;
}

/** A source file, or why it could not be read. */
export interface SourceFile {
  symbolsRevision: number;
  lines?: string[];
  /** The file is newer than the program. */
  stale?: boolean;
  error?: DriverError;
}

export type WriteQuery = Pick<Params<'why'>, 'expression' | 'count' | 'size' | 'frame' | 'thread'>;

interface BeforeRun {
  /** It was asked for before the first run, which moves a position-independent program. */
  isBeforeRun?: boolean;
}

/** An expression for the address that a request means now. */
export const relocated = (text: string, { isBeforeRun }: BeforeRun): string =>
  isBeforeRun && /^0x[\da-f]+$/i.test(text) ? `$_driver_address(${text})` : text;

/** What panels can be asked to show. */
export interface Destinations {
  source: { file: string; line?: number; focus?: boolean };
  /** Anything that `disassemble` takes as a location. */
  code: { location: string };
  decompiled: { location: string };
  flow: { location: string };
  references: { location: string } & BeforeRun;
  memorySearch: Pick<Params<'searchMemory'>, 'pattern' | 'kind'>;
  pointers: { address: string };
  /** A pointer into the chunk. */
  heap: { holding: string };
  memory: { address: string } & BeforeRun;
  function: { location: string } & BeforeRun;
  /** A type or an expression, as it is meant at a line. */
  layout: { type: string; file?: string; line?: number };
  search: { word?: string };
  /** An array's elements, or a watch over the stops so far. */
  plot: { expression: string; over: 'elements' | 'stops' };
}

/** All that the window knows of one session. Events keep it current. */
export interface SessionView {
  info: SessionInfo;
  /** Absent until the session has answered. */
  methods?: ReadonlySet<string>;
  state: SessionState;
  question?: Question;
  target: Stop['target'];
  /** The program has been running for long enough to say so, which a quick step never does. */
  lingering: boolean;
  /** Steps from this window are under way or queued. */
  stepping: boolean;
  /** The latest stop or exit. It stays while the program runs, as do `frame` and `thread`. */
  stop?: Stop;
  frame?: Frame;
  thread?: number;
  /** Present only while it describes the selected frame at this `revision`. */
  snapshot?: Snapshot;
  /** Grows at each stop, selection and change of values. */
  revision: number;
  /** Grows when symbols, their addresses or the user's annotations change. */
  symbolsRevision: number;
  breakpoints: Breakpoint[];
  connection?: DebuggerStatus['connection'];
  programPid?: number;
  debuggerPid?: number;
  version?: string;
  recording: boolean;
  /** This window has the program being run again, to look into its past. */
  rerun?: { message: string; cancel: () => void };
  /** The latest "Who wrote this?". It is under way while it has no history and no error. */
  writes?: { asked: WriteQuery; stopId?: number; history?: Result<'why'>; error?: DriverError };
  holder?: Author;
  clients: Author[];
  acting?: { author: Author; command: string };
  /** The end of the pane, once the debugger is gone. */
  lastOutput?: string;
  debuggerExit?: { code?: number; signal?: string };
  timeline: PastStop[];
  /** The timeline stop that panels show instead of the present. */
  past?: PastStop;
  sources: Record<string, SourceFile>;
  /** The source lines that the person jumped away from, oldest first. */
  trail: { file: string; line: number }[];
  /** The latest first. A panel shows the first of its kind. */
  dataViews: DataView[];
  watches: string[];
  watchValues: { revision: number; values: Record<string, Value> };
  /** The latest request for each destination. Each request is a new object. */
  requests: Partial<Destinations>;
}

export function initialView(info: SessionInfo): SessionView {
  return {
    info,
    state: info.state,
    target: 'none',
    lingering: false,
    stepping: false,
    revision: 0,
    symbolsRevision: 0,
    breakpoints: [],
    recording: false,
    clients: [],
    timeline: [],
    sources: {},
    trail: [],
    dataViews: [],
    watches: [],
    watchValues: { revision: 0, values: {} },
    requests: {},
  };
}

/** A gdb that has not answered yet, or has died, is taken to support everything. */
export const supports = ({ methods, info }: SessionView, method: DebuggerMethod): boolean =>
  methods?.has(method) ?? info.adapter === 'gdb';

export const isGone = ({ state }: SessionView): boolean => state === 'ended' || state === 'failed';

/** The target as people should see it: a quick step does not flash through `running`. */
export const shownTarget = (view: SessionView): Stop['target'] =>
  view.target === 'running' && !view.lingering ? (view.stop?.target ?? 'none') : view.target;

/** The frame that panels show: the selected one, or that of the chosen past stop. */
export const shownFrame = (view: SessionView): Frame | undefined =>
  view.past ? view.past.stop.frame : view.frame;

export const holdsControl = ({ holder }: SessionView): boolean => holder?.kind === 'window';

export const titleOf = ({ name, title }: SessionInfo): string => name ?? title;

/** A session's title, with what tells it from another of that title: its folder, arguments or id. */
export function distinctTitle(own: SessionInfo, other: SessionInfo): string {
  const title = titleOf(own);
  if (title !== titleOf(other)) return title;
  if (own.program && other.program && own.program !== other.program) {
    const [parts, others] = [own.program.split('/'), other.program.split('/')];
    const differing = parts.findLastIndex((part, at) => part !== others.at(at - parts.length));
    return parts.slice(differing).join('/');
  }
  const [args, otherArgs] = [joinWords(own.args ?? []), joinWords(other.args ?? [])];
  return args === otherArgs ? `${title} (${own.id})` : `${title} ${args}`.trim();
}
