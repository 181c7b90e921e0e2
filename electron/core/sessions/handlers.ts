import type { sessionsMethods } from '../../../protocol/core/sessions';
import type { Handlers } from '../core';

export const sessionHandlers = {} as Handlers<typeof sessionsMethods>;
