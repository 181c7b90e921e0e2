export type * from '../../protocol';
export { DriverError, hasCode } from '../../protocol';
export { connect, spawn, term, type SessionClient } from '../core/client';
export { Core, type CallOptions, type CoreOptions } from '../core/core';
export type { Subscription } from '../core/session';
