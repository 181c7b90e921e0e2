// Short forms for narrow panels. Whoever shows one keeps the full text in a tooltip.

/** A string, to be left alone; a container's preamble; or a type before a wrapper's contents. */
const PREAMBLES =
  /("(?:\\.|[^"\\])*"?)|std::[\w:]+(?:<bool>)? (?:of length|with) (\d+)(?:, capacity \d+| elements?)|^std::\w+<[^{"]*> (?=[{[(])/g;

/** libstdc++'s printers say so much about a container that its contents would be out of sight. */
export function briefValue(value: string): string {
  if (!value.includes('std::')) return value;
  return value.replace(
    PREAMBLES,
    (_, string?: string, size?: string) => string ?? (size ? `size=${size}` : ''),
  );
}

const LONGEST_ARGUMENTS = 12;
const BRACKETS = /operator ?(?:<=>|<<|>>|<|>|->)|->|[<>]/g;

/** A function's name with long template arguments folded: `std::vector<…>::push_back`. */
export function briefName(full: string): string {
  const name = full.replaceAll('(anonymous namespace)::', '');
  let [brief, copied, opened, depth] = ['', 0, 0, 0];
  for (const { 0: token, index } of name.matchAll(BRACKETS)) {
    if (token === '<' && depth++ === 0) opened = index + 1;
    if (token !== '>' || --depth !== 0) continue;
    // With no name before it, as in Rust's `<T as Trait>::f`, the bracket is the name.
    if (index - opened <= LONGEST_ARGUMENTS || !/\w/.test(name[opened - 2] ?? '')) continue;
    brief += `${name.slice(copied, opened)}…`;
    copied = index;
  }
  return brief + name.slice(copied);
}
