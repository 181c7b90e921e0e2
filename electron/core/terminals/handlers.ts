import type { terminalMethods } from '../../../protocol/core/terminals';
import type { Handlers } from '../core';

export const terminalHandlers = {} as Handlers<typeof terminalMethods>;
