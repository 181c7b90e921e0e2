import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuCommand } from '../../protocol/window';

const ORDER = ['File', 'Edit', 'View'];
const LAST = 'Help';
const SEPARATOR: Item = { type: 'separator' };

/** The page has the keyboard: in a terminal, Ctrl+C and Ctrl+Q belong to the program. */
const shownOnly = (item: Item): Item => ({ ...item, registerAccelerator: false });

const BUILT_IN: Record<string, Item[]> = {
  File: [{ role: 'quit', accelerator: 'Ctrl+Shift+Q' }],
  Edit: (['cut', 'copy', 'paste', 'selectAll'] as const).map((role) => shownOnly({ role })),
  // Its usual key, F11, steps into a function.
  View: [{ role: 'togglefullscreen', accelerator: 'Ctrl+Shift+F11' }],
};

/** The renderer's commands, with the few that only Electron can carry out. */
export function buildMenu(commands: MenuCommand[], choose: (id: string) => void): Menu {
  const names = new Set([...ORDER, ...commands.map(({ menu }) => menu)]);
  if (names.delete(LAST)) names.add(LAST);
  return Menu.buildFromTemplate(
    [...names].map((name) => {
      const own = itemsOf(
        commands.filter(({ menu }) => menu === name),
        choose,
      );
      const builtIn = BUILT_IN[name] ?? [];
      const between = own.length > 0 && builtIn.length > 0 ? [SEPARATOR] : [];
      return { label: name, submenu: [...own, ...between, ...builtIn] };
    }),
  );
}

function itemsOf(commands: MenuCommand[], choose: (id: string) => void): Item[] {
  return commands.flatMap(({ id, title, keys, group, enabled }, index) => {
    const label = title.replaceAll('&', '&&');
    const item = shownOnly({ id, label, enabled, accelerator: keys, click: () => choose(id) });
    return index > 0 && commands[index - 1]?.group !== group ? [SEPARATOR, item] : [item];
  });
}
