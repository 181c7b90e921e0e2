import type { Tool } from '../tool';
import { breakpoint } from './breakpoint';
import { diff } from './diff';
import { evaluate } from './evaluate';
import { inspect } from './inspect';
import { goBack, why } from './past';
import { command, resume, trace, wait } from './running';
import { attach, launch, processes, status, stop } from './sessions';
import { keys, output, screen } from './terminal';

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
  goBack,
  evaluate,
  inspect,
  command,
  keys,
  screen,
  output,
  diff,
  stop,
];
