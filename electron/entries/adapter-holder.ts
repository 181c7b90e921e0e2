// Joins a host's terminal to a prompt adapter. Its one line of output tells how the start went.
import { DriverError } from '../../protocol';
import { hold, type HolderOrders } from '../core/adapters/holder';
import { hostFor } from '../core/hosts';
import { Paths } from '../platform/paths';
import { logSwallowed } from '../platform/log';
import { Registry } from '../core/session/registry';

async function main(orders: HolderOrders): Promise<void> {
  const paths = new Paths(process.env);
  const session = new Registry(paths).read(orders.id);
  if (!session?.placement) throw new Error('Its session has been removed.');
  const host = hostFor({ env: process.env, paths }, session.placement.host);
  const terminal = host.open(session.id, session.placement);
  const pane = {
    output: await terminal.spool('main'),
    send: (bytes: Uint8Array) => terminal.send('main', bytes),
    exited: terminal
      .waitForExit()
      .catch((error) => logSwallowed('adapter holder: exit', error) ?? {}),
  };
  await hold(paths, session, orders, pane, () => process.stdout.write('\n'));
}

// Whoever started the session stops reading after that line, or may have been killed.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
main(JSON.parse(process.argv[2]!) as HolderOrders).then(
  () => process.exit(0),
  (error: Error) => {
    logSwallowed('adapter holder', error);
    const problem = error instanceof DriverError ? error : { message: error.message };
    process.stdout.write(`${JSON.stringify(problem)}\n`, () => process.exit(1));
  },
);
