// What a window's renderer and its backend say to each other, over Electron IPC or a WebSocket.
// None of it is served on a session's socket.
import { z } from 'zod';
import { spawnParams, type SessionInfo } from './core/sessions';
import { PaneName, terminalMethods } from './core/terminals';
import { launchSettings } from './debugger/targets';
import { PixelFormat } from './debugger/views';
import { Done, flag, method, natural, text } from './define';
import type { WireError } from './errors';
import type { SessionEvent } from './events';
import type { Method, Params, Result } from './methods';
import { SavedBreakpoint, type Progress } from './types';

export const Preferences = z.object({
  layout: z.unknown().optional().describe("The panels' arrangement, opaque to the backend"),
  theme: z.enum(['system', 'light', 'dark']).optional(),
  fontSize: z.number().min(6).max(72).optional(),
});
export type Preferences = z.infer<typeof Preferences>;

const RememberedBreakpoint = SavedBreakpoint.omit({
  number: true,
  temporary: true,
  thread: true,
  unbound: true,
}).extend({ session: text('The session that last had it') });

const setting = z.string().optional();

/** A value that is seen as a whole. Its settings are named as the parameters of its method. */
export const DataView = z.object({
  kind: z.enum(['graph', 'table', 'image', 'text', 'find']),
  expression: z.string(),
  ...{ within: setting, follow: setting, rows: setting, columns: setting, stride: setting },
  ...{ width: setting, height: setting, length: setting, text: setting },
  format: PixelFormat.optional(),
  limit: z.int().optional(),
  direction: z.enum(['down', 'right']).optional(),
  heatMap: z.boolean().optional(),
  exact: z.boolean().optional(),
  only: z.enum(['keys', 'values']).optional(),
});
export type DataView = z.infer<typeof DataView>;

export const ProgramMemory = z.object({
  program: text('Absolute path'),
  openedAt: text('When the app last launched it, in ISO 8601').optional(),
  launch: z
    .object({ ...launchSettings, build: spawnParams.build, folder: spawnParams.folder })
    .default({}),
  breakpoints: z.array(RememberedBreakpoint).default([]),
  watches: z.array(z.string()).default([]),
  views: z.array(DataView).optional().describe('The latest first'),
  mayRerun: flag('The user has agreed to its being run again, to look into the past'),
  sourceMappings: z.array(z.object({ from: z.string(), to: z.string() })).default([]),
});
export type ProgramMemory = z.infer<typeof ProgramMemory>;

export const MenuCommand = z.object({
  id: z.string(),
  title: z.string(),
  keys: text('Shown beside it, such as Ctrl+Shift+P; the renderer handles the key').optional(),
  menu: text('The menu that holds it, such as File, View or Run'),
  group: text('A separator goes wherever this changes').optional(),
  enabled: z.boolean().default(true),
});
export type MenuCommand = z.input<typeof MenuCommand>;

const program = text('Absolute path of the program');
const mirror = natural('Chosen by the renderer');
const size = z.int().min(2).max(2000);

export const windowMethods = {
  preferences: method('read', "The user's saved preferences", {}, Preferences),
  savePreferences: method('action', 'Change some preferences', Preferences.shape, Done),
  programMemory: method('read', 'What is remembered of a program', { program }, ProgramMemory),
  saveWatches: method(
    'action',
    "Remember a program's watch expressions",
    {
      program,
      watches: z.array(z.string()),
      previous: z.array(z.string()).describe("What these replace; another session's stay"),
    },
    Done,
  ),
  saveView: method(
    'action',
    "Remember a view of one of a program's values",
    { program, view: DataView, forget: flag('Forget it instead') },
    Done,
  ),
  allowReruns: method('action', 'Remember that a program may be run again', { program }, Done),
  recentPrograms: method(
    'read',
    'The programs that the app has launched, latest first',
    {},
    z.object({ programs: z.array(ProgramMemory) }),
  ),
  forgetRecent: method('action', 'Take a program off the recent list', { program }, Done),
  launch: method(
    'action',
    '`spawn`, then restore what is remembered of the program and push `show`',
    spawnParams,
    z.object({ session: z.string() }),
  ),
  launchExample: method(
    'action',
    'Build the example program, and `launch` it',
    {},
    z.object({ session: z.string() }),
  ),
  launchTerminal: method(
    'action',
    '`term`, then push `show`',
    {
      ...terminalMethods.term.params.shape,
      command: z.array(z.string()).describe("Empty for the user's shell"),
    },
    z.object({ session: z.string() }),
  ),
  adapters: method(
    'read',
    'The names of the debugger profiles',
    {},
    z.object({ adapters: z.array(z.string()) }),
  ),
  completePath: method(
    'read',
    'Paths that start with some text; those of folders end with a slash',
    { text: text('The start of a path'), foldersOnly: flag('Leave files out') },
    z.object({ paths: z.array(z.string()) }),
  ),
  openMirror: method(
    'read',
    'Start pushing a pane',
    { mirror, session: z.string(), pane: PaneName },
    Done,
  ),
  resizeMirror: method('action', 'Ask for a size', { mirror, cols: size, rows: size }, Done),
  closeMirror: method('read', 'Stop pushing a pane', { mirror }, Done),
};

/** Only the desktop app has these; the web mode answers `unsupported`. */
export const desktopMethods = {
  choosePath: method(
    'read',
    'Ask for a file or folder in a native dialog',
    { title: z.string(), kind: z.enum(['file', 'folder']), start: z.string().optional() },
    z.object({ path: text('Absent if the dialog was dismissed').optional() }),
  ),
  saveText: method(
    'action',
    'Ask where to save some text, and save it',
    {
      name: text('Suggested file name'),
      text: z.string(),
      encoding: z.literal('base64').optional().describe('The text stands for bytes'),
    },
    z.object({ saved: z.boolean() }),
  ),
  readClipboard: method('read', "The clipboard's text", {}, z.object({ text: z.string() })),
  writeClipboard: method('action', 'Put text on the clipboard', { text: z.string() }, Done),
  setMenu: method('action', 'Fill the native menu', { commands: z.array(MenuCommand) }, Done),
};

type Specs = typeof windowMethods & typeof desktopMethods;
export type WindowMethod = keyof Specs;
export type WindowValidParams<M extends WindowMethod> = z.output<Specs[M]['params']>;

export type AnyMethod = Method | WindowMethod;
export type AnyParams<M extends AnyMethod> = M extends WindowMethod
  ? z.input<Specs[M]['params']>
  : Params<M & Method>;
export type AnyResult<M extends AnyMethod> = M extends WindowMethod
  ? z.output<Specs[M]['result']>
  : Result<M & Method>;

/** What the backend tells the renderer unasked. */
export interface Pushes {
  /** Every session, oldest first: once on connecting, then whenever any of it changes. */
  sessions: { sessions: SessionInfo[] };
  /** A debugger's events flow from now on, so read its state. Again after a revival or reconnection. */
  subscribed: { session: string };
  /** `stopped` events carry a snapshot. */
  event: { session: string; event: SessionEvent };
  /** Bring this session forward. A `sessions` that lists it has come first. */
  show: { session: string };
  /** List this folder's targets on the start screen. */
  showFolder: { folder: string };
  /** The sessions and files are on this machine, reached by ssh. It comes before `sessions`. */
  remote: { host: string };
  /** The person chose this command from the native menu. */
  menu: { command: string };
  /** Something that the person should know, such as a saved file that was set aside. */
  notice: { level: 'warning' | 'error'; message: string; hint?: string; remedy?: string };
  /** The diagnostic log is on, so the backend wants `swallowed` messages. */
  logging: object;
}

export type Push = <N extends keyof Pushes>(name: N, payload: Pushes[N]) => void;

export type ToBackend =
  /** `again` after a reload or a lost connection, when the page keeps the tab that it was showing. */
  | { type: 'connect'; again: boolean }
  /** With `keep`, it goes on through a reload, and a later call with that key joins it. */
  | { type: 'call'; id: number; method: string; params: unknown; progress: boolean; keep?: string }
  | { type: 'cancel'; id: number }
  /** An error of the page itself, for the diagnostic log. */
  | { type: 'swallowed'; place: string; message: string; stack?: string }
  | { type: 'mirrorInput'; mirror: number; bytes: Uint8Array }
  /** The terminal has parsed this many more bytes. */
  | { type: 'mirrorAck'; mirror: number; count: number };

export type ToRenderer =
  | { type: 'result'; id: number; result: unknown }
  | { type: 'error'; id: number; error: WireError }
  | { type: 'progress'; id: number; progress: Progress }
  | { [P in keyof Pushes]: { type: 'push'; name: P; payload: Pushes[P] } }[keyof Pushes]
  | { type: 'mirrorReset'; mirror: number; cols: number; rows: number; bytes: Uint8Array }
  | { type: 'mirrorData'; mirror: number; bytes: Uint8Array }
  | { type: 'mirrorClosed'; mirror: number }
  /** The link to another machine has dropped, or is back and wants a new `connect`. */
  | { type: 'link'; isUp: boolean; reason?: string };

/** All that the preload script exposes, as `window.gdbDriver`. */
export interface DesktopBridge<DroppedFile> {
  send(message: ToBackend): void;
  listen(listener: (message: ToRenderer) => void): void;
  pathOf(file: DroppedFile): string;
}
