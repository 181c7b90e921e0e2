// Types only, but for the errors: importing this file must not load zod, which the CLI's start-up
// time and the renderer's bundle cannot afford. The schemas are in `methods.ts` and `events.ts`.
export * from './errors';
export type * from './core/comparison';
export type * from './core/navigation';
export type * from './core/projects';
export type * from './core/reports';
export type * from './core/sessions';
export type * from './core/terminals';
export type * from './debugger/analysis';
export type * from './debugger/binary';
export type * from './debugger/causes';
export type * from './debugger/comparison';
export type * from './debugger/declarations';
export type * from './debugger/decompiled';
export type * from './debugger/findings';
export type * from './debugger/inspection';
export type * from './debugger/processMemory';
export type * from './debugger/rerun';
export type * from './debugger/session';
export type * from './debugger/views';
export type * from './define';
export type * from './events';
export type * from './methods';
export type * from './types';
