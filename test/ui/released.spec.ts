// The window settings that 126aedf wrote: Globals closed, Timeline and Disassembly split off,
// Threads in front, the dark theme, and two steps of zoom.
import type { Page } from '@playwright/test';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Sandbox } from '../harness/sandbox';
import { releasedFile } from '../released/releases';
import { expect, test } from './fixtures';
import { chooseFrom, currentLine, panel, session, toasts } from './workbench';

const RELEASED = readFileSync(releasedFile('126aedf', 'window.json'), 'utf8');
/** The tabs of each group, with the one in front marked. */
const GROUPS = [
  'Stack, *Threads, Functions',
  '*Breakpoints',
  '*Timeline',
  '*Source, Memory, Memory map',
  '*Disassembly',
  '*Console',
  '*Program',
  '*Locals, Registers',
  '*Watches, Plot',
];

function install(box: Sandbox, settings: string) {
  const file = join(box.env.XDG_CONFIG_HOME!, 'gdb-driver/window.json');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, settings);
  return () => JSON.parse(readFileSync(file, 'utf8'));
}

/** Leaves out the panels that came after that release. */
async function groupsOf(page: Page): Promise<string[]> {
  const groups = await session(page)
    .getByRole('tablist')
    .evaluateAll((lists) =>
      lists.map((list) =>
        [...list.querySelectorAll('[role="tab"]')].map(
          (tab) => (tab.ariaSelected === 'true' ? '*' : '') + tab.textContent,
        ),
      ),
    );
  const known = [...GROUPS.join(', ').replaceAll('*', '').split(', '), 'Globals'];
  return groups
    .map((tabs) => tabs.filter((tab) => known.includes(tab.replace('*', ''))).join(', '))
    .filter(Boolean)
    .sort();
}

const expectGroups = (page: Page, groups: string[]) =>
  expect.poll(() => groupsOf(page)).toEqual([...groups].sort());

test('the released settings open whole, and are carried into the new format', async ({
  app,
  box,
}) => {
  const settings = install(box, RELEASED);
  let { page } = await app.debug('window.c', { at: '/* counting */' });
  await expectGroups(page, GROUPS);
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(currentLine(page)).toHaveCSS('font-size', '14px');

  await chooseFrom(session(page).getByRole('tab', { name: 'Plot' }), 'Close Plot');
  await expect.poll(() => JSON.stringify(settings().layout)).not.toContain('"title":"Plot"');
  expect(settings()).toMatchObject({ theme: 'dark', fontSize: 15, layout: { version: 2 } });
  page = await app.open();
  await expectGroups(page, [...GROUPS.slice(0, -1), '*Watches']);
  await expect(toasts(page)).toHaveCount(0);
});

test('new panels join a saved layout, and those that are gone leave it', async ({ app, box }) => {
  // As if that release had had three other panels in place of these.
  install(box, RELEASED.replace(/\b(memory|timeline|program)\b/g, 'former-$1'));
  const { page } = await app.debug('window.c', { at: '/* counting */' });
  await expectGroups(page, [
    'Stack, *Threads, Functions',
    '*Breakpoints, Timeline',
    '*Source, Memory map, Memory',
    ...GROUPS.slice(4),
  ]);
  await expect(panel(page, 'program')).toBeVisible();
  await expect(session(page).locator('.dv-active-group', { hasText: 'Program' })).toHaveCount(0);
  await expect(panel(page, 'program').locator(':focus')).toHaveCount(0);
  await expect(currentLine(page)).toBeInViewport();
  await expect(toasts(page)).toHaveCount(0);
});
