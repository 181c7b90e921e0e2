import type { reportMethods } from '../../../protocol/core/reports';
import type { Handlers } from '../core';

export const reportHandlers = {} as Handlers<typeof reportMethods>;
