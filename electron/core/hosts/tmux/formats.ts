import type { Command } from './server';

/** Asks tmux for several variables at once, and reads its answer. None may contain a tab. */
export class Format<Name extends string> {
  readonly text: string;

  constructor(private readonly names: readonly Name[]) {
    this.text = names.map((name) => `#{${name}}`).join('\t');
  }

  of(pane: string): Command {
    return ['display-message', '-p', '-t', pane, this.text];
  }

  parse(line: string): Record<Name, string> {
    const values = line.replace(/\n$/, '').split('\t');
    const entries = this.names.map((name, index) => [name, values[index] ?? '']);
    return Object.fromEntries(entries) as Record<Name, string>;
  }

  parseLines(output: string): Record<Name, string>[] {
    return output
      .split('\n')
      .filter(Boolean)
      .map((line) => this.parse(line));
  }
}

/** For arguments that tmux expands, where `#(...)` would run a command. */
export function literal(text: string): string {
  return text.replaceAll('#', '##');
}

/**
 * `pipe-pane` expands both strftime's `%` and formats. tmux leaves `##[` doubled, so the shell's
 * empty quotes keep the two apart.
 */
export function pipeTo(pane: string, script: string): Command {
  const escaped = literal(script).replaceAll('#[', "#''[").replaceAll('%', '%%');
  return ['pipe-pane', '-t', pane, escaped];
}
