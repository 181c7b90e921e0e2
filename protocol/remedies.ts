/** The front ends that word a remedy for their own users. */
export type Audience = 'cli' | 'window' | 'agent';

/**
 * The remedies whose words depend on the front end. An error names one in `remedy`, and its `hint`
 * is then the CLI's wording. A remedy that reads the same everywhere is only a `hint`.
 */
export const REMEDIES = {
  start_session: {
    cli: 'Start one with `drive spawn PROGRAM`.',
    window: 'Start one with "New session".',
    agent: '`launch` starts one.',
  },
  start_another: {
    cli: 'Start another with `drive spawn PROGRAM`.',
    window: 'Start another with "New session".',
    agent: '`launch` starts another.',
  },
  launch_instead: {
    cli: 'Start a new one with `drive spawn PROGRAM`.',
    window: 'Launch the program with "New session".',
    agent: '`launch` starts the program in a new session.',
  },
  mend_build: {
    cli: 'Correct that, and try again. No session was changed.',
    window: 'Click an error to see its line. No session was changed.',
    agent: 'Correct that, and call again. No session was changed.',
  },
  give_inputs: {
    cli: 'Give each with --input NAME=VALUE.',
    window: 'Start it from "Folder", which asks for each.',
    agent: 'Give each in `inputs`.',
  },
  choose_project: {
    cli: 'Give --folder one with .vscode/launch.json, CMakeLists.txt or Cargo.toml.',
    window: 'Open a folder with .vscode/launch.json, CMakeLists.txt or Cargo.toml.',
    agent: 'Give `folder` one with .vscode/launch.json, CMakeLists.txt or Cargo.toml.',
  },
  open_over_ssh: {
    cli: 'Open the project there, with `gdb-driver --ssh HOST FOLDER`.',
    window: 'Open the project there: in a terminal, run `gdb-driver --ssh HOST FOLDER`.',
    agent: 'Ask the person to run this server on that machine.',
  },
  install_multiarch: {
    cli: 'Install gdb-multiarch, as with `apt install gdb-multiarch`, or name a cross gdb with --gdb.',
    window: 'Install gdb-multiarch, or name a cross gdb in $GDB_DRIVER_GDB.',
    agent: 'Ask the person to install gdb-multiarch.',
  },
  install_decompiler: {
    cli: 'Install it with `drive install-decompiler`. It is optional, and takes 350 MB.',
    window: 'It is optional, and takes 350 MB.',
    agent: 'Ask the person to run `drive install-decompiler`. Disassembly works without it.',
  },
  decompile_first: {
    cli: 'Run `drive decompile` there first.',
    window: 'Open the Decompiled panel there first.',
    agent: 'Call `binary` with "decompile" there first.',
  },
  restart_remote: {
    cli: 'Use `drive kill`, start its server again, and restart. `drive spawn --qemu PROGRAM` restarts by itself.',
    window: 'End the program, start its server again, and restart. Or launch it "Under qemu".',
    agent:
      'Use `command` with "kill", start its server again, and restart. Or `launch` it with `qemu`.',
  },
  name_remote_program: {
    cli: 'Name its program, so that the right gdb is chosen, or add --gdb gdb-multiarch.',
    window: 'Put its program in "Program", so that the right gdb is chosen.',
    agent: 'Give its `program`, so that the right gdb is chosen.',
  },
  choose_session: {
    cli: 'Choose one with --session ID_OR_NAME.',
    window: "Choose one of the sessions' tabs.",
    agent: 'Name one in `session`; later calls remember it.',
  },
  name_program: {
    cli: 'Use: drive spawn PROGRAM [-- ARGS]',
    window: 'Fill in "Program".',
    agent: 'Name it in `program`.',
  },
  debug_interpreter: {
    cli: 'Debug its interpreter, with the script as an argument: drive spawn INTERPRETER -- SCRIPT',
    window: 'Put its interpreter in "Program", and the script in "Arguments".',
    agent: 'Give its interpreter as `program`, and the script in `args`.',
  },
  open_core: {
    cli: 'Use: drive spawn --core FILE PROGRAM',
    window: 'Open it under "Core file", with its program.',
    agent: 'Give it to `attach` as `core`, with its `program`.',
  },
  core_order: {
    cli: 'The order is: drive spawn --core FILE PROGRAM',
    window: 'Check that "Core file" and "Program" are not swapped.',
    agent: 'Check that `core` and `program` are not swapped.',
  },
  triage_core: {
    cli: 'Use: drive triage --core FILE PROGRAM',
    window: 'Fill in "Program".',
    agent: 'Name it in `program`.',
  },
  list_processes: {
    cli: '`drive ps` lists them.',
    window: 'Refresh the list under "Attach".',
    agent: '`processes` lists them.',
  },
  choose_folder: {
    cli: 'Give --cwd one that exists.',
    window: 'Choose a "Working directory" that exists.',
    agent: 'Give `cwd` one that exists.',
  },
  check_command: {
    cli: "Check its path and permissions. For a shell command line, use `-- sh -c '...'`.",
    window: "Check its path and permissions. For a shell command line, use `sh -c '...'`.",
    agent: 'Check its path and permissions. `program` is one file, and the rest goes in `args`.',
  },
  name_adapter: {
    cli: 'Add --adapter NAME.',
    window: 'Choose an "Adapter".',
    agent: 'Name one in `adapter`.',
  },
  reserved_adapter: {
    cli: 'That name is reserved. For gdb use `drive spawn`, and for a plain terminal no adapter.',
    window: 'That name is reserved. For gdb use "Launch", and for a plain terminal no adapter.',
    agent: 'That name is reserved. For gdb, leave `adapter` out.',
  },
  check_adapter_command: {
    cli: 'Check that the command runs that debugger with its usual prompt, or give a longer --timeout.',
    window: 'Check that the command runs that debugger with its usual prompt.',
    agent: 'Check that `program` and `args` run that debugger with its usual prompt.',
  },
  install_gdb: {
    cli: 'Install gdb 13 or later (sudo apt-get install gdb), or name one with --gdb PATH.',
    window: 'Install gdb 13 or later (sudo apt-get install gdb), or name one in GDB_DRIVER_GDB.',
    agent: 'Ask the person to install gdb 13 or later, or to name one in GDB_DRIVER_GDB.',
  },
  install_full_gdb: {
    cli: 'Install a full gdb (sudo apt-get install gdb, not gdb-minimal), or name one with --gdb PATH.',
    window:
      'Install a full gdb (sudo apt-get install gdb, not gdb-minimal), or name one in GDB_DRIVER_GDB.',
    agent:
      'Ask the person to install a full gdb, not gdb-minimal, or to name one in GDB_DRIVER_GDB.',
  },
  install_tmux: {
    cli: 'Install it (`sudo apt install tmux`), or pass `--host pty`.',
    window: 'Install it (`sudo apt install tmux`), or leave "Host" at "Automatic".',
    agent: 'Ask the person to install tmux.',
  },
  build_node_pty: {
    cli: 'Install tmux (`sudo apt install tmux`). Or install g++, make and python3, then gdb-driver again with `--allow-scripts=node-pty`, which npm 12 needs.',
    window: 'Install tmux (`sudo apt install tmux`), and leave "Host" at "Automatic".',
    agent: 'Ask the person to install tmux.',
  },
  check_gdb: {
    cli: '`drive doctor` checks the set-up.',
    window: 'Check that gdb 13 or later, with Python, is the one on PATH or in GDB_DRIVER_GDB.',
    agent: 'Ask the person to check their gdb: it must be 13 or later, with Python.',
  },
  check_tmux: {
    cli: '`drive doctor` checks the tmux installation.',
    window: 'Check that tmux 3.3 or later is installed, and works.',
    agent: 'Ask the person to check that tmux 3.3 or later works.',
  },
  correct_start: {
    cli: 'Correct what it reports, or try --no-init.',
    window: "Correct what it reports. The cause may be in gdb's init files.",
    agent: 'Correct what it reports, or try `noInit`.',
  },
  slow_start: {
    cli: 'Give a longer --timeout, or try --no-init.',
    window: "Try again. Something in gdb's init files may be holding it up.",
    agent: 'Try again, with `noInit`.',
  },
  unstick_debugger: {
    cli: '`drive screen` shows what it is doing, and `drive keys C-c` interrupts it.',
    window: 'The Console shows what it is doing, and Ctrl-C there interrupts it.',
    agent: '`screen` shows what it is doing, and `keys` with "C-c" interrupts it.',
  },
  see_screen: {
    cli: '`drive screen` shows what it is doing.',
    window: 'The Console shows what it is doing.',
    agent: '`screen` shows what it is doing.',
  },
  see_ending: {
    cli: '`drive screen` shows its last output, and `drive status` how it ended.',
    window: 'Its terminal shows its last output, and the banner how it ended.',
    agent: '`screen` shows its last output, and `status` how it ended.',
  },
  revive_session: {
    cli: '`drive status` shows its last output, and `drive restart` brings it back.',
    window: '"Restart gdb" brings it back with its breakpoints.',
    agent: '`resume` with action "restart" brings it back with its breakpoints.',
  },
  remove_failed: {
    cli: '`drive status` shows its last output, and `drive stop` removes it.',
    window: 'The banner shows its last output, and "Close" removes it.',
    agent: '`screen` shows its last output, and `stop` removes it.',
  },
  remove_session: {
    cli: '`drive stop` removes the session.',
    window: '"End this session" removes it.',
    agent: '`stop` removes the session.',
  },
  read_and_remove: {
    cli: '`drive output` still reads what it printed, and `drive stop` removes the session.',
    window: '"End this session" removes what is left of it.',
    agent: '`output` still reads what it printed, and `stop` removes the session.',
  },
  start_as_before: {
    cli: 'Remove it with `drive stop`, and start it as before.',
    window: 'Remove it with "Close", and start it as before.',
    agent: 'Remove it with `stop`, and start it as before.',
  },
  free_or_terminate: {
    cli: 'Free the debugger in its pane and try again, or end the program with --mode terminate.',
    window: 'Free the debugger in the Console and try again, or choose "End the program".',
    agent: 'Free the debugger with `keys` and try again, or use `stop` with mode "terminate".',
  },
  terminate_instead: {
    cli: 'End the program with --mode terminate.',
    window: 'Choose "End the program" instead.',
    agent: 'End the program: `stop` with mode "terminate".',
  },
  run_in_tmux: {
    cli: 'Run gdb inside tmux, or start it with `drive spawn`.',
    window: 'Run gdb inside tmux, or start it with "New session".',
    agent: 'Ask the person to run gdb inside tmux, or start one with `launch`.',
  },
  restart_in_own_pane: {
    cli: 'Start gdb there again, or use `drive spawn`.',
    window: 'Start gdb there again, or use "New session".',
    agent: 'Ask the person to start gdb there again, or use `launch`.',
  },
  end_pipe: {
    cli: 'End that pipe with `tmux pipe-pane`, or use `drive screen --history N`.',
    window: 'End that pipe with `tmux pipe-pane`.',
    agent: 'Use `screen`, or ask the person to end that pipe with `tmux pipe-pane`.',
  },
  name_keys: {
    cli: 'Keys have names such as C-c, M-x, Enter, Up and F5. To send text, use `drive type`.',
    window: 'Keys have names such as C-c, M-x, Enter, Up and F5.',
    agent: 'Keys have names such as C-c, M-x, Enter, Up and F5. Text goes in `text`.',
  },
  escape_or_press: {
    cli: 'Write it as an escape, or press keys with `drive keys`.',
    window: 'Write it as an escape, or press the key in the Console.',
    agent: 'Write it as an escape, or press it with `keys`.',
  },
  map_source: {
    cli: 'If its folder has moved, use `drive map-source FROM TO`.',
    window: 'If its folder has moved, use "Locate…" in the Source panel.',
    agent: 'If its folder has moved, use `command` with "set substitute-path FROM TO".',
  },
  link_sessions: {
    cli: 'Name both, or link them first with `drive link LEFT RIGHT`.',
    window: 'Choose both in "Compare two runs…".',
    agent: 'Name both, in `left` and `right`.',
  },
  start_second: {
    cli: 'Start a second one with `drive spawn`.',
    window: 'Choose another session, or "A new one".',
    agent: '`launch` starts a second one.',
  },
  start_both: {
    cli: 'Use `drive both start` first.',
    window: 'Use "Start both" first.',
    agent: 'First use `resume` with action "start" on each.',
  },
  interrupt_both: {
    cli: 'Use `drive both interrupt` first.',
    window: 'Use "Pause both" first.',
    agent: 'First use `resume` with action "interrupt" on each.',
  },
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
  list_breakpoints: {
    cli: '`breakpoints` lists them.',
    window: 'The Breakpoints panel lists them.',
    agent: '`inspect` with "breakpoints" lists them.',
  },
  replace_debugger: {
    cli: 'Wait for it to finish, or use `drive restart`, which starts gdb again with its breakpoints.',
    window:
      'Wait for it to finish, or press "Restart", which starts gdb again with its breakpoints.',
    agent:
      'Wait for it to finish, or use `resume` with action "restart", which starts gdb again with its breakpoints.',
  },
  list_threads: {
    cli: '`threads` lists them.',
    window: 'The Threads panel lists them.',
    agent: '`inspect` with "threads" lists them.',
  },
  list_frames: {
    cli: '`backtrace` lists them.',
    window: 'The Stack panel lists them.',
    agent: '`inspect` with "stack" lists them.',
  },
  list_regions: {
    cli: '`memoryMap` shows what is mapped.',
    window: 'The Memory map panel shows what is mapped.',
    agent: '`command` with "info proc mappings" shows what is mapped.',
  },
  list_functions: {
    cli: '`functions` lists them.',
    window: 'The Functions panel lists them.',
    agent: '`inspect` with "functions" lists them.',
  },
  await_library: {
    cli: 'Libraries load once the program has started; `libraries` lists them.',
    window: 'Libraries load once the program has started.',
    agent: 'Libraries load once the program has started.',
  },
  leave_call: {
    cli: 'It is paused inside that call: `finish` leaves it.',
    window: 'It is paused inside that call: "Step out" leaves it.',
    agent: 'It is paused inside that call: `resume` with action "finish" leaves it.',
  },
  step_instructions: {
    cli: 'There are no symbols here: use stepi or nexti.',
    window: 'There are no symbols here: use "Step over an instruction".',
    agent: 'There are no symbols here: use `resume` with action "stepi" or "nexti".',
  },
  continue_instead: {
    cli: 'Use `continue`.',
    window: 'Use "Continue".',
    agent: 'Use `resume` with action "continue".',
  },
  end_program_first: {
    cli: 'Use `detach` or `kill` first.',
    window: 'Stop the program, or detach from it, first.',
    agent: 'End the program, or detach from it, first.',
  },
  start_unpinned: {
    cli: 'Start it without `repeatable`.',
    window: 'Launch it without "Repeatable" ticked.',
    agent: '`launch` it without `repeatable`.',
  },
  await_prompt: {
    cli: 'Use `wait`, then try again.',
    window: 'Wait for the prompt, then try again.',
    agent: 'Use `wait`, then try again.',
  },
  select_first: {
    cli: "Select it first, with `select` or the debugger's own command, such as `up`.",
    window: 'Select it first, in the Stack panel.',
    agent: 'Select it first, by `command` with the debugger\'s own, such as "up".',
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
  select_held_process: {
    cli: 'Go on with it after `select --process N`.',
    window: 'Select one of its threads in the Threads panel, then go on.',
    agent: 'Go on with it after `command` with "inferior N".',
  },
  start_program: {
    cli: 'Start it with `run` or `start`.',
    window: 'Start it with "Run".',
    agent: 'Start it: `resume` with action "run" or "start".',
  },
  make_repeatable: {
    cli: 'If it reads the clock or random bytes, start it with `drive spawn --repeatable`. Racing threads, the network and files that it changes cannot be repeated.',
    window:
      'If it reads the clock or random bytes, launch it with "Repeatable" ticked. Racing threads, the network and files that it changes cannot be repeated.',
    agent:
      'If it reads the clock or random bytes, `launch` it with `repeatable`. Racing threads, the network and files that it changes cannot be repeated.',
  },
  rewind_first: {
    cli: '`drive rewind` goes back to its last stop.',
    window: 'Choose "Go back here" on a stop in the Timeline.',
    agent: '`resume` with action "rewind" returns to its last stop.',
  },
  reverse_by_rerun: {
    cli: 'Add --rerun to go back by running the program again, or use `record` first.',
    window: 'Use the back buttons, which run the program again, or start recording first.',
    agent: 'Add `rerun` to go back by running the program again, or `record` while going forward.',
  },
  pause_first: {
    cli: 'Use `interrupt` or `wait` first.',
    window: 'Pause it first, or wait for it to stop.',
    agent: 'Use `wait`, or `resume` with action "interrupt".',
  },
  await_command: {
    cli: 'Use `wait` for the command in progress, or `interrupt` to abort it.',
    window: "Wait for the command in progress, or abort it with Ctrl-C in the debugger's terminal.",
    agent: 'Try again, or abort that command: `resume` with action "interrupt".',
  },
  use_own_command: {
    cli: '`methods` lists what this session can do.',
    window: "Try the debugger's own command, in its terminal.",
    agent: "Try `command`, in the debugger's own syntax.",
  },
  evaluate_as_command: {
    cli: 'This read may not have side effects. Run it as a console `command`.',
    window: "This read may not have side effects. Print it in the debugger's terminal.",
    agent: 'Use `command` with "p EXPRESSION".',
  },
  evaluate_plain_name: {
    cli: 'Give a name, with members and constant indexes.',
    window: 'Give a name, with members and constant indexes.',
    agent: 'Give a name, with members and constant indexes, or use `command` with "p EXPRESSION".',
  },
  load_file: {
    cli: 'Load one with `cmd file PATH`.',
    window: "Load one by typing `file PATH` in the debugger's terminal.",
    agent: 'Load one by `command` with "file PATH".',
  },
  list_sections: {
    cli: '`cmd info files` lists its sections.',
    window: "Type `info files` in the debugger's terminal to list its sections.",
    agent: '`command` with "info files" lists its sections.',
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
