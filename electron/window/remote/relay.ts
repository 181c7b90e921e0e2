import { DriverError } from '../../../protocol';
import type { CallOptions } from '../../core';
import { packageVersion, type Env } from '../../platform/paths';
import { WindowBackend, type Opening } from '../backend';
import { readFrom, writeTo, type Inward, type OpenRequest, type Outward } from './wire';

type Open = (
  request: OpenRequest,
  options: CallOptions & { signal: AbortSignal },
) => Promise<Opening>;

/** The far end of an ssh link: a backend for each page, until the link closes. Sessions live on. */
export async function relay(
  { env, cwd, signal }: { env: Env; cwd: string; signal: AbortSignal },
  open: Open,
): Promise<void> {
  const { stdin, stdout } = process;
  const say = (item: Inward) => writeTo(stdout, item);
  const pages = new Map<number, WindowBackend>();
  const life = new AbortController();
  let opening: Opening = { notices: [] };

  readFrom<Outward>(stdin, (item) => {
    if ('open' in item) {
      const onProgress: CallOptions['onProgress'] = (progress) => say({ progress });
      return void open(item.open, { signal: life.signal, timeout: item.timeout, onProgress }).then(
        (opened) => say({ opened: (opening = opened), version: packageVersion() }),
        (error) => say({ refused: DriverError.from(error).toJSON() }),
      );
    }
    const { page, message } = item;
    if (!message || message.type === 'connect') {
      pages.get(page)?.dispose();
      pages.delete(page);
    }
    if (message?.type === 'connect') {
      const backend = new WindowBackend({
        env,
        cwd,
        opening,
        send: (message) => say({ page, message }),
      });
      pages.set(page, backend);
    }
    if (message) pages.get(page)?.receive(message);
  });

  await new Promise((resolve) => {
    stdin.once('close', resolve);
    stdout.on('error', resolve);
    signal.addEventListener('abort', resolve);
  });
  life.abort();
  for (const backend of pages.values()) backend.dispose();
  stdin.destroy();
}
