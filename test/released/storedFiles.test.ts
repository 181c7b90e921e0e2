// What 126aedf wrote, byte for byte but for the paths. Its window settings are in test/ui.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Paths } from '../../electron/platform/paths';
import { SavedState } from '../../electron/window/savedState';
import { at, compile, expect, GDB, program, sourceOf, test, type Sandbox } from '../harness';
import { releasedFile } from './releases';

function install(box: Sandbox): Paths {
  const paths = new Paths(box.env);
  cpSync(releasedFile('126aedf', 'state'), paths.state, { recursive: true });
  cpSync(releasedFile('126aedf', 'profiles'), join(paths.config, 'profiles'), { recursive: true });
  return paths;
}

test("a program's state opens whole, and survives a change", ({ box }) => {
  const folder = releasedFile('126aedf', 'state/programs');
  const stored = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]!), 'utf8'));
  delete stored.version;
  const notices: unknown[] = [];
  const saved = new SavedState(install(box), (notice) => notices.push(notice));

  expect(saved.recentPrograms()).toMatchObject([stored]);
  saved.rememberWatches(stored.program, ['other'], stored.watches);
  expect(saved.program(stored.program)).toMatchObject({ ...stored, watches: ['other'] });
  expect(notices).toEqual([]);
});

test('its breakpoints bind, and from then on follow their lines', async ({ box }) => {
  const [memory] = new SavedState(install(box), () => {}).recentPrograms();
  const breakpoints = memory!.breakpoints.map((each) => ({
    ...each,
    location: each.location.replace(/.*\//, ''),
  }));
  const gdb = await box.spawn(program('tour.c'));
  await gdb.restoreBreakpoints({ breakpoints });
  const restored = (await gdb.breakpoints()).breakpoints;
  expect(restored.map(({ location }) => location)).toEqual(
    breakpoints.map(({ location }) => location),
  );
  expect(restored.find(({ location }) => /:\d+$/.test(location))?.anchor).toHaveProperty('digests');
});

test('annotations open whole, and survive a change', async ({ box }) => {
  install(box);
  // Annotations are keyed by build id and address, so those must not depend on the compiler.
  const link = '-Wl,--build-id=0x126aedf0126aedf0,--section-start=.text=0x500000';
  const gdb = await box.spawn(compile(sourceOf('tour.c'), `${box.dir}/tour`, ['-no-pie', link]));
  const stored = { name: 'entry_point', comment: 'où tout commence' };

  expect(await gdb.lookup({ location: '*0x500000' })).toMatchObject(stored);
  expect(await gdb.comment({ location: 'main', text: 'new' })).not.toHaveProperty('warning');
  expect(await gdb.lookup({ location: '*0x500000' })).toMatchObject(stored);
});

test("a user's profile still drives its debugger", async ({ box }) => {
  install(box);
  const session = await box.term({ adapter: 'bare-gdb', command: [GDB, program('orders.c')] });
  await session.break(at('orders.c', 'adding'));
  await session.run();
  expect(await session.next()).toMatchObject({ reason: 'step', frame: { function: 'add' } });
  expect(await session.continue()).toMatchObject({ target: 'exited', exitCode: 3 });
});
