import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import type { Sandbox } from '../harness/sandbox';
import { at, expect, program, terminal, test, typeLine } from './fixtures';
import { runCommand, toasts } from './workbench';

const field = (page: Page, name: string) =>
  page.locator('.start').getByLabel(name, { exact: true });
const press = (page: Page, name: string | RegExp) =>
  page.locator('.start').getByRole('button', { name }).click();

async function startScreen(page: Page, tab: string) {
  await runCommand(page, 'Launch a program');
  await page.locator('.start').getByRole('tab', { name: tab }).click();
}

/** The newest session, once the window is showing it. */
async function started(page: Page, box: Sandbox) {
  await expect(page.locator('.start')).toBeHidden();
  return box.connect((await box.core.call('list', {})).sessions.at(-1)!.id);
}

test('launches from the form, and remembers the program', { tag: '@web' }, async ({ app, box }) => {
  const parcels = program('parcels.c');
  let page = await app.open();

  await test.step('bad input gets its cause, and the form keeps what was typed', async () => {
    await field(page, 'Program').fill(box.write('notes.txt', 'text'));
    await field(page, 'Arguments').fill(`'a b' $HOME <b>`);
    await press(page, 'Start debugging');
    await expect(page.locator('.start').getByRole('alert')).toContainText('notes.txt');
  });

  await field(page, 'Program').fill(parcels.slice(0, -3));
  await expect(page.locator(`datalist option[value="${parcels}"]`)).toBeAttached();
  await field(page, 'Program').fill(parcels);
  await field(page, 'Environment').fill(`GREETING='twice is'`);
  await field(page, 'Standard input').fill(box.write('input', '21\n'));
  await press(page, 'Start debugging');
  const first = await started(page, box);
  await first.break({ location: at('parcels.c', 'in area'), condition: 'parcel.width == 6' });
  await typeLine(page, 'break main');
  await typeLine(page, 'disable 2');
  await expect(
    page.locator('[data-panel="breakpoints"]').getByRole('checkbox', { checked: false }),
  ).toHaveCount(1);
  await app.close();
  await first.stop();

  page = await app.open();
  await press(page, /^parcels 'a b'/);
  const second = await started(page, box);
  expect((await second.breakpoints()).breakpoints).toMatchObject([
    { location: expect.stringContaining('parcels.c'), condition: 'parcel.width == 6' },
    { location: 'main', enabled: false },
  ]);
  expect(await second.run()).toMatchObject({ frame: { function: 'area' } });
  await expect(terminal(page, 'program')).toContainText(
    'argument [a b]argument [$HOME]argument [<b>]twice is 42',
  );
});

test('attaches, opens a core, connects to a gdbserver and opens a terminal', async ({
  app,
  box,
}) => {
  const parcels = program('parcels.c');
  const page = await app.open();

  await test.step('a failure that comes once gdb is up still shows in the form', async () => {
    await startScreen(page, 'Core file');
    await page.getByRole('combobox', { name: 'Core file' }).fill(parcels);
    await field(page, 'Program').fill(parcels);
    await press(page, 'Open core file');
    await expect(page.locator('.start').getByRole('alert')).toContainText('core');
  });

  await test.step('attach', async () => {
    const { pid } = box.start(parcels, ['<i>find-me'], { env: { ...box.env, GREETING: 'hi' } });
    await startScreen(page, 'Attach');
    await page.getByLabel('Filter by name').fill(`find-me ${pid}`);
    await expect(page.getByRole('grid', { name: 'Processes' })).toContainText('<i>find-me');
    await press(page, `Attach to ${pid}`);
    const gdb = await started(page, box);
    expect(await gdb.status()).toMatchObject({ connection: 'attached', programPid: pid });
    await gdb.command({ text: `generate-core-file ${box.dir}/core` });
  });

  await test.step('core', async () => {
    await startScreen(page, 'Core file');
    await page.getByRole('combobox', { name: 'Core file' }).fill(`${box.dir}/core`);
    await field(page, 'Program').fill(parcels);
    await press(page, 'Open core file');
    expect(await (await started(page, box)).status()).toMatchObject({ connection: 'core' });
  });

  await test.step('remote', async () => {
    const server = box.start('gdbserver', ['127.0.0.1:0', parcels]);
    let said = '';
    server.stderr!.on('data', (text) => (said += text));
    await expect.poll(() => said).toMatch(/port \d+\n/);
    await startScreen(page, 'Remote');
    await field(page, 'Address').fill(`127.0.0.1:${/port (\d+)/.exec(said)![1]}`);
    await field(page, 'Program').fill(parcels);
    await press(page, 'Connect');
    expect(await (await started(page, box)).status()).toMatchObject({ connection: 'remote' });
  });

  await test.step('terminal', async () => {
    await startScreen(page, 'Terminal');
    await field(page, 'Command').fill(`python3 -m pdb ${box.write('a.py', 'x = 1\n')}`);
    await field(page, 'Adapter').selectOption('pdb');
    await field(page, 'Host').selectOption('pty');
    await press(page, 'Open terminal');
    expect(await (await started(page, box)).status()).toMatchObject({
      adapter: 'pdb',
      host: 'pty',
    });
    await expect(terminal(page)).toContainText('(Pdb)');
  });
});

test('a damaged saved file is set aside with a message', async ({ app, box }) => {
  const file = box.write('config/gdb-driver/window.json', '{"version":1,"theme":');
  const page = await app.open();
  await expect(toasts(page)).toContainText('window.json was set aside');
  expect(readFileSync(`${file}.aside-1`, 'utf8')).toBe('{"version":1,"theme":');
});
