import type { Value } from '../../protocol';

export const byName = (values: Value[]) => Object.fromEntries(values.map((v) => [v.name, v]));
export const texts = (values: Value[]) => values.map(({ name, value }) => `${name} = ${value}`);
