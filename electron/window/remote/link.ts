import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { DriverError } from '../../../protocol';
import { desktopMethods, type ToRenderer } from '../../../protocol/window';
import type { CallOptions } from '../../core';
import { swallow } from '../../platform/log';
import { packageVersion } from '../../platform/paths';
import { WindowBackend, type Backend, type BackendOptions, type Opening } from '../backend';
import { startSsh, whyEnded, type Destination } from './ssh';
import { readFrom, writeTo, type Inward, type OpenRequest, type Outward } from './wire';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 10_000;
const KEPT_STDERR = 2000;
/** These concern the window itself, so this machine answers them. */
const LOCAL = ['preferences', 'savePreferences', ...Object.keys(desktopMethods)];

/** The near end of an ssh link. One serves every page, and is made again whenever it drops. */
export class RemoteLink {
  private ssh?: ChildProcessWithoutNullStreams;
  private isUp = false;
  private isClosed = false;
  private retry?: NodeJS.Timeout;
  private lastPage = 0;
  private readonly pages = new Map<number, (message: ToRenderer) => void>();

  constructor(private readonly destination: Destination) {}

  /** Only this first attempt can fail. */
  async open(request: OpenRequest, options: CallOptions): Promise<Opening> {
    options.signal?.addEventListener('abort', () => this.close());
    try {
      return await this.connect(request, options);
    } catch (error) {
      this.close();
      if (options.signal?.aborted) throw new DriverError('cancelled', 'It was cancelled.');
      throw error;
    }
  }

  backendFor(options: BackendOptions): Backend {
    const { send, opening } = options;
    const page = ++this.lastPage;
    const local = new WindowBackend(options);
    this.pages.set(page, send);
    return {
      push: local.push,
      receive: (message) => {
        if (message.type === 'call' && LOCAL.includes(message.method))
          return local.receive(message);
        if (message.type === 'connect') {
          local.push('remote', { host: this.destination.host });
          for (const notice of opening.notices.splice(0)) local.push('notice', notice);
          if (!this.isUp) send({ type: 'link', isUp: false });
        }
        this.say({ page, message });
      },
      dispose: () => {
        this.pages.delete(page);
        this.say({ page });
        local.dispose();
      },
    };
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.retry);
    this.ssh?.kill();
  }

  private say(item: Outward): void {
    if (this.isUp) writeTo(this.ssh!.stdin, item);
  }

  private connect(open: OpenRequest, { timeout, onProgress }: CallOptions): Promise<Opening> {
    return new Promise((resolve, reject) => {
      const ssh = (this.ssh = startSsh(this.destination));
      let stderr = '';
      ssh.stderr.setEncoding('utf8').on('data', (text: string) => {
        stderr = (stderr + text).slice(-KEPT_STDERR);
      });
      ssh.stdin.on('error', swallow('ssh.write'));
      ssh.on('error', (error) => (stderr += error.message));
      ssh.on('close', (status) => {
        reject(whyEnded(this.destination, status, stderr));
        if (this.isUp) this.reconnect(FIRST_RETRY_MS);
      });
      readFrom<Inward>(ssh.stdout, (item) => {
        if ('page' in item) return this.pages.get(item.page)?.(item.message);
        if ('progress' in item) return onProgress?.(item.progress);
        if ('refused' in item) return reject(DriverError.fromWire(item.refused));
        this.tell(true);
        resolve({ session: item.opened.session, notices: this.noticesAbout(item.version) });
      });
      writeTo(ssh.stdin, { open, timeout });
    });
  }

  private reconnect(delayMs: number, reason?: string): void {
    this.tell(false, reason);
    if (this.isClosed) return;
    const again = ({ message }: Error) =>
      this.reconnect(Math.min(delayMs * 2, LAST_RETRY_MS), message);
    this.retry = setTimeout(() => void this.connect({ input: {} }, {}).catch(again), delayMs);
  }

  private tell(isUp: boolean, reason?: string): void {
    this.isUp = isUp;
    for (const send of this.pages.values()) send({ type: 'link', isUp, reason });
  }

  private noticesAbout(version: string): Opening['notices'] {
    if (version === packageVersion()) return [];
    const message = `${this.destination.host} has gdb-driver ${version}, and this is ${packageVersion()}.`;
    return [{ level: 'warning', message, hint: 'What only the newer one has will fail.' }];
  }
}
