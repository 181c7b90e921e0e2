// The only file of the core that a front end imports. Every `drive` loads it, so nothing that it
// exports may load zod.
import type { Client } from './client';
import { Core, type CoreOptions } from './core';

export const createClient = (options?: CoreOptions): Client => new Core(options);

export { catalog, describeMethod } from './catalog';
export type { CallOptions, Client, SessionHandle, Subscription } from './client';
export type { CoreOptions } from './core';
export type { Mirror, MirrorListener } from './hosts/host';
export { readEvents } from './reports/events';
export { wholeLog } from './reports/log';
export { firstExcerpt, ifAvailable } from './reports/reading';
