import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import { joinWords, splitWords } from '../../../presentation/shellWords';
import { DriverError } from '../../../protocol';
import { findExecutable } from '../../platform/executables';
import { withoutInheritedFiles } from '../../platform/inheritedFiles';
import type { Handler, Services } from '../context';
import { checkPath } from '../lifecycle/programFile';
import { openTerminal } from '../terminals/term';

const PLACE = '{file}:{line}:{column}';
const USUAL = ['+{line}', '{file}'];

/** How editors with a window of their own take a place. Any other is given a terminal. */
const WINDOWED: [RegExp, string[]][] = [
  [/^(code(-insiders|-oss)?|codium|cursor)$/, ['--goto', PLACE]],
  [/^(zed|zeditor|subl)$/, [PLACE]],
  [/^(clion|rustrover|idea)(\.sh)?$|^kate$/, ['--line', '{line}', '{file}']],
  [/^(gvim|gedit|gnome-text-editor|geany)$/, USUAL],
];
const IN_TERMINAL: [RegExp, string[]][] = [[/^(hx|helix|micro)$/, [PLACE]]];
const FALLBACKS = ['code', 'codium', 'zed', 'subl', 'kate', 'gedit', 'nvim', 'vim', 'nano', 'vi'];
const HINT = 'Set GDB_DRIVER_EDITOR, for instance to "code" or "myedit {file}:{line}".';

export const edit: Handler<'edit'> = async ({ file: given, line, column, detached }, { core }) => {
  const file = checkPath(resolve(core.cwd, given), 'file', 'file');
  const [name = '', ...own] = chosenEditor(core);
  const program = findExecutable(name, core.env, core.cwd);
  if (!program) throw new DriverError('missing_tool', `Cannot find the editor ${name}.`, HINT);
  const styleIn = (table: typeof WINDOWED) =>
    table.find(([names]) => names.test(basename(name)))?.[1];
  const isTemplate = own.some((word) => word.includes('{file}'));
  const values: Record<string, unknown> = { file, line, column: column || 1 };
  const args = [
    ...own,
    ...(isTemplate ? [] : (styleIn(WINDOWED) ?? styleIn(IN_TERMINAL) ?? USUAL)),
  ].map((word) =>
    word.replace(/\{(file|line|column)\}/g, (_, part: string) => String(values[part])),
  );
  const editor = joinWords([name, ...args]);
  if (!styleIn(WINDOWED)) {
    const labels = { title: `${basename(name)} ${basename(file)}`, role: 'editor' } as const;
    const session = await openTerminal(core, { command: [program, ...args], detached }, labels);
    return { editor, session: session.id };
  }
  const [command, ...words] = withoutInheritedFiles([program, ...args]);
  const child = spawn(command, words, { env: core.env, stdio: 'ignore', detached: true });
  await once(child, 'spawn');
  child.unref();
  return { editor };
};

function chosenEditor({ env }: Services): string[] {
  const named = env.GDB_DRIVER_EDITOR || env.VISUAL || env.EDITOR;
  if (named) return splitWords(named);
  const hasDisplay = env.DISPLAY || env.WAYLAND_DISPLAY;
  const usable = FALLBACKS.filter(
    (name) => hasDisplay || !WINDOWED.some(([names]) => names.test(name)),
  );
  const found = usable.find((name) => findExecutable(name, env, '/'));
  if (found) return [found];
  throw new DriverError('missing_tool', 'No editor was found.', HINT);
}
