import type { Tool } from '../tool';
import { binary } from './binary';
import { bisect } from './bisect';
import { breakpoint } from './breakpoint';
import { diff } from './diff';
import { evaluate } from './evaluate';
import { inspect } from './inspect';
import { command, resume, trace, wait } from './running';
import { attach, launch, processes, status, stop } from './sessions';
import { keys, output, screen } from './terminal';
import { view } from './view';
import { why } from './why';

export const tools: Tool[] = [
  status,
  launch,
  attach,
  processes,
  breakpoint,
  resume,
  wait,
  trace,
  why,
  evaluate,
  view,
  inspect,
  binary,
  command,
  keys,
  screen,
  output,
  diff,
  bisect,
  stop,
];
