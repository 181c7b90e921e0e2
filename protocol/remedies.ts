/** The front ends that word a remedy for their own users. */
export type Audience = 'cli' | 'window' | 'agent';

/**
 * The remedies whose words depend on the front end. An error names one in `remedy`, and its `hint`
 * is then the CLI's wording. A remedy that reads the same everywhere is only a `hint`.
 */
export const REMEDIES = {
  answer_prompt: {
    cli: 'Finish that in the pane, or with `drive type` and `drive keys`, then try again.',
    window: "Finish that in the debugger's terminal, then try again.",
    agent: '`screen` shows the question. Leave it to the person, unless you caused it.',
  },
  type_in_pane: {
    cli: 'Type it in the pane, or with `drive type`.',
    window: "Type it in the debugger's terminal.",
    agent: 'Ask the person to type it, or send it with `keys`.',
  },
  find_function: {
    cli: 'Check the spelling; `drive functions TEXT` lists functions.',
    window: 'Check the spelling; the Functions panel lists functions.',
    agent: 'Check the spelling; `command` with "info functions TEXT" lists functions.',
  },
  list_commands: {
    cli: "`drive cmd help` lists gdb's commands.",
    window: "Type `help` in the debugger's terminal to list gdb's commands.",
    agent: '`command` with "help" lists gdb\'s commands.',
  },
  allow_attaching: {
    cli: '`drive doctor` shows how to allow attaching.',
    window: 'Allow attaching: check kernel.yama.ptrace_scope, or give the container SYS_PTRACE.',
    agent: 'Ask the person to allow attaching: kernel.yama.ptrace_scope, or SYS_PTRACE.',
  },
  start_recording: {
    cli: 'To step backwards, first start `drive record`.',
    window: 'To step backwards, first start a recording.',
    agent: 'To step backwards, first start a recording.',
  },
} as const satisfies Record<string, Record<Audience, string>>;

export type RemedyName = keyof typeof REMEDIES;

/** An error's remedy in the words of one front end. A name from a later release keeps its hint. */
export function remedyFor(
  audience: Audience,
  { remedy, hint }: { remedy?: string; hint?: string },
): string | undefined {
  const known = remedy !== undefined && Object.hasOwn(REMEDIES, remedy);
  return known ? REMEDIES[remedy as RemedyName][audience] : hint;
}
