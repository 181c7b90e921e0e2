import type { comparisonMethods } from '../../../protocol/core/comparison';
import type { Handlers } from '../core';

export const comparisonHandlers = {} as Handlers<typeof comparisonMethods>;
