import { join } from 'node:path';
import { Agent } from '../harness/agent';
import { expect, lineOf, program, ROOT, terminal, test } from './fixtures';

const INVENTORY = join(ROOT, 'examples/inventory.c');
const BUG = 'remaining = ordered - taken';

test('an agent finds the bug while the window follows, and yields to the person', async ({
  app,
  box,
}) => {
  await using agent = await Agent.start(box);
  const { session } = await agent.call('launch', { program: program(INVENTORY), noInit: true });
  const page = await app.open('--session', session);
  const currentLine = page.locator('.cm-line.line-current');
  await expect(currentLine).toContainText('receive("bolt"');
  await expect(page.getByRole('group', { name: 'Connected clients' })).toContainText('test-agent');

  // The program's own output names the item that goes wrong.
  const { output } = await agent.call('resume');
  const item = /^(\w+) .*MISMATCH/m.exec(output)![1];
  await agent.call('breakpoint', { location: 'ship', condition: `$_streq(name, "${item}")` });
  await expect(terminal(page)).toContainText('break ship if');
  const { locals } = await agent.call('resume', { action: 'run' });
  expect(locals.ordered).toBe('18');
  await expect(currentLine).toContainText('struct item *item = find(name)');

  await page.getByRole('button', { name: 'Take control' }).click();
  await expect(page.getByText('You have control.')).toBeVisible();
  expect(await agent.refusal('resume', { action: 'next' })).toMatch(/^controlled/);
  expect(await agent.refusal('keys', { text: 'next', keys: ['Enter'] })).toMatch(/^controlled/);
  expect((await agent.call('evaluate', { expressions: ['ordered'] })).values[0].value).toBe('18');
  const released = agent.call('wait', { until: 'release', timeout: 50 });
  await page.getByRole('button', { name: 'Release control' }).click();
  await released;

  // What remains to be shipped should only ever shrink.
  await agent.call('resume', { action: 'next', count: 2 });
  await agent.call('breakpoint', { action: 'watch', expression: 'remaining' });
  const first = await agent.call('resume');
  const second = await agent.call('resume');
  expect([first.watched, second.watched]).toEqual([{ remaining: '8' }, { remaining: '10' }]);
  await agent.call('breakpoint', { action: 'delete', all: true });
  const { rows } = await agent.call('inspect', { what: 'source', target: 'ship', count: 24 });
  const assignment = rows.findLast((row: string) => /\bremaining = /.test(row));
  const line = parseInt(assignment);
  const stop = await agent.call('resume', { action: 'runTo', location: `inventory.c:${line}` });
  expect(stop.frame.line).toBe(lineOf(INVENTORY, BUG));

  await agent.client.close();
  await expect(currentLine).toContainText(BUG);
  await expect(page.getByRole('group', { name: 'Connected clients' })).not.toContainText(
    'test-agent',
  );
});
