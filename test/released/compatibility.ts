const LIMIT = /^(.*: takes up to) (\d+)$/;
const REQUIRED = ': is required';

/** The facts that would break a program written against `released`. */
export function breaks(released: string[], current: string[]): string[] {
  const [before, now] = [new Set(released), new Set(current)];
  const limits = (facts: string[]) =>
    new Map(
      facts.flatMap((fact) => {
        const match = LIMIT.exec(fact);
        return match ? [[match[1]!, Number(match[2])] as const] : [];
      }),
    );
  const currentLimits = limits(current);
  const subjects = new Set(released.map((fact) => fact.replace(/( argument)?(: .*)?$/, '')));
  const ownerOf = (fact: string) => fact.replace(/( argument)?\.\w+: .*$/, '');

  return [
    ...released
      .filter((fact) => !now.has(fact) && !LIMIT.test(fact) && !fact.endsWith(REQUIRED))
      .map((fact) => `no longer true: ${fact}`),
    ...[...limits(released)]
      .filter(([subject, most]) => (currentLimits.get(subject) ?? Infinity) < most)
      .map(([subject, most]) => `no longer true: ${subject} ${most}`),
    ...current
      .filter((fact) => fact.endsWith(REQUIRED) && !before.has(fact) && subjects.has(ownerOf(fact)))
      .map((fact) => `newly true: ${fact}`),
  ];
}

/** The verbs, methods, events, errors, tools and exports that the next release would promise. */
export function additions(released: string[], current: string[]): string[] {
  const [before, now] = [new Set(released), new Set(current)];
  return current.filter(
    (fact) => !fact.includes(':') && !before.has(fact) && !now.has(`${fact}: is internal`),
  );
}
