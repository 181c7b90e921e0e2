import type { z } from 'zod';
import { comparisonMethods } from './core/comparison';
import { decompilerMethods } from './core/decompiler';
import { navigationMethods } from './core/navigation';
import { projectMethods } from './core/projects';
import { reportMethods } from './core/reports';
import { sessionsMethods } from './core/sessions';
import { terminalMethods } from './core/terminals';
import { analysisMethods } from './debugger/analysis';
import { binaryMethods } from './debugger/binary';
import { breakpointMethods } from './debugger/breakpoints';
import { causeMethods } from './debugger/causes';
import { captureMethods } from './debugger/comparison';
import { declarationMethods } from './debugger/declarations';
import { decompiledMethods } from './debugger/decompiled';
import { findingMethods } from './debugger/findings';
import { inspectionMethods } from './debugger/inspection';
import { processMemoryMethods } from './debugger/processMemory';
import { rerunMethods } from './debugger/rerun';
import { runControlMethods } from './debugger/runControl';
import { sessionMethods } from './debugger/session';
import { targetMethods } from './debugger/targets';
import { viewMethods } from './debugger/views';

/** Served on a session's socket, by the gdb plugin or by a prompt adapter. */
export const debuggerMethods = {
  ...sessionMethods,
  ...targetMethods,
  ...runControlMethods,
  ...rerunMethods,
  ...breakpointMethods,
  ...inspectionMethods,
  ...viewMethods,
  ...declarationMethods,
  ...findingMethods,
  ...binaryMethods,
  ...analysisMethods,
  ...decompiledMethods,
  ...processMemoryMethods,
  ...captureMethods,
  ...causeMethods,
};

/** Served by the core, inside whichever front end calls them. */
export const coreMethods = {
  ...sessionsMethods,
  ...projectMethods,
  ...navigationMethods,
  ...decompilerMethods,
  ...terminalMethods,
  ...comparisonMethods,
  ...reportMethods,
};

type Specs = typeof debuggerMethods & typeof coreMethods;

export type DebuggerMethod = keyof typeof debuggerMethods;
export type CoreMethod = keyof typeof coreMethods;
export type Method = DebuggerMethod | CoreMethod;

/** What a caller passes. Through the core, a debugger method also names its session. */
export type Params<M extends Method> = M extends DebuggerMethod
  ? Known<z.input<Specs[M]['params']>> & { session?: string }
  : Known<z.input<Specs[M]['params']>>;

/** What a handler receives: validated, with defaults filled in. */
export type ValidParams<M extends Method> = z.output<Specs[M]['params']>;
export type Result<M extends Method> = z.output<Specs[M]['result']>;

/** zod types an empty strict object with a `never` index signature, which admits no `session`. */
type Known<T> = { [K in keyof T as string extends K ? never : K]: T[K] };
