# Generated from protocol/ by `npm run generate`. Do not edit.
"""The protocol's facts and types. Only pyright reads the types, in protocol.pyi.

At run time each type, called with its fields, builds a dict without those that are None.
"""

REMEDY_HINTS = {
    "start_session": "Start one with `drive spawn PROGRAM`.",
    "start_another": "Start another with `drive spawn PROGRAM`.",
    "launch_instead": "Start a new one with `drive spawn PROGRAM`.",
    "mend_build": "Correct that, and try again. No session was changed.",
    "give_inputs": "Give each with --input NAME=VALUE.",
    "choose_project": "Give --folder one with .vscode/launch.json, CMakeLists.txt or Cargo.toml.",
    "open_over_ssh": "Open the project there, with `gdb-driver --ssh HOST FOLDER`.",
    "install_multiarch": "Install gdb-multiarch, as with `apt install gdb-multiarch`, or name a cross gdb with --gdb.",
    "install_decompiler": "Install it with `drive install-decompiler`. It is optional, and takes 350 MB.",
    "decompile_first": "Run `drive decompile` there first.",
    "restart_remote": "Use `drive kill`, start its server again, and restart. `drive spawn --qemu PROGRAM` restarts by itself.",
    "name_remote_program": "Name its program, so that the right gdb is chosen, or add --gdb gdb-multiarch.",
    "choose_session": "Choose one with --session ID_OR_NAME.",
    "name_program": "Use: drive spawn PROGRAM [-- ARGS]",
    "debug_interpreter": "Debug its interpreter, with the script as an argument: drive spawn INTERPRETER -- SCRIPT",
    "open_core": "Use: drive spawn --core FILE PROGRAM",
    "core_order": "The order is: drive spawn --core FILE PROGRAM",
    "triage_core": "Use: drive triage --core FILE PROGRAM",
    "list_processes": "`drive ps` lists them.",
    "choose_folder": "Give --cwd one that exists.",
    "check_command": "Check its path and permissions. For a shell command line, use `-- sh -c '...'`.",
    "name_adapter": "Add --adapter NAME.",
    "reserved_adapter": "That name is reserved. For gdb use `drive spawn`, and for a plain terminal no adapter.",
    "check_adapter_command": "Check that the command runs that debugger with its usual prompt, or give a longer --timeout.",
    "install_gdb": "Install gdb 13 or later (sudo apt-get install gdb), or name one with --gdb PATH.",
    "install_full_gdb": "Install a full gdb (sudo apt-get install gdb, not gdb-minimal), or name one with --gdb PATH.",
    "install_tmux": "Install it (`sudo apt install tmux`), or pass `--host pty`.",
    "build_node_pty": "Install tmux (`sudo apt install tmux`). Or install g++, make and python3, then gdb-driver again with `--allow-scripts=node-pty`, which npm 12 needs.",
    "check_gdb": "`drive doctor` checks the set-up.",
    "check_tmux": "`drive doctor` checks the tmux installation.",
    "correct_start": "Correct what it reports, or try --no-init.",
    "slow_start": "Give a longer --timeout, or try --no-init.",
    "unstick_debugger": "`drive screen` shows what it is doing, and `drive keys C-c` interrupts it.",
    "see_screen": "`drive screen` shows what it is doing.",
    "see_ending": "`drive screen` shows its last output, and `drive status` how it ended.",
    "revive_session": "`drive status` shows its last output, and `drive restart` brings it back.",
    "remove_failed": "`drive status` shows its last output, and `drive stop` removes it.",
    "remove_session": "`drive stop` removes the session.",
    "read_and_remove": "`drive output` still reads what it printed, and `drive stop` removes the session.",
    "start_as_before": "Remove it with `drive stop`, and start it as before.",
    "free_or_terminate": "Free the debugger in its pane and try again, or end the program with --mode terminate.",
    "terminate_instead": "End the program with --mode terminate.",
    "run_in_tmux": "Run gdb inside tmux, or start it with `drive spawn`.",
    "restart_in_own_pane": "Start gdb there again, or use `drive spawn`.",
    "end_pipe": "End that pipe with `tmux pipe-pane`, or use `drive screen --history N`.",
    "name_keys": "Keys have names such as C-c, M-x, Enter, Up and F5. To send text, use `drive type`.",
    "escape_or_press": "Write it as an escape, or press keys with `drive keys`.",
    "map_source": "If its folder has moved, use `drive map-source FROM TO`.",
    "link_sessions": "Name both, or link them first with `drive link LEFT RIGHT`.",
    "start_second": "Start a second one with `drive spawn`.",
    "start_both": "Use `drive both start` first.",
    "interrupt_both": "Use `drive both interrupt` first.",
    "answer_prompt": "Finish that in the pane, or with `drive type` and `drive keys`, then try again.",
    "type_in_pane": "Type it in the pane, or with `drive type`.",
    "find_function": "Check the spelling; `drive functions TEXT` lists functions.",
    "list_breakpoints": "`breakpoints` lists them.",
    "replace_debugger": "Wait for it to finish, or use `drive restart`, which starts gdb again with its breakpoints.",
    "list_threads": "`threads` lists them.",
    "list_frames": "`backtrace` lists them.",
    "list_regions": "`memoryMap` shows what is mapped.",
    "list_functions": "`functions` lists them.",
    "await_library": "Libraries load once the program has started; `libraries` lists them.",
    "leave_call": "It is paused inside that call: `finish` leaves it.",
    "step_instructions": "There are no symbols here: use stepi or nexti.",
    "continue_instead": "Use `continue`.",
    "end_program_first": "Use `detach` or `kill` first.",
    "start_unpinned": "Start it without `repeatable`.",
    "await_prompt": "Use `wait`, then try again.",
    "select_first": "Select it first, with `select` or the debugger's own command, such as `up`.",
    "list_commands": "`drive cmd help` lists gdb's commands.",
    "allow_attaching": "`drive doctor` shows how to allow attaching.",
    "start_recording": "To step backwards, first start `drive record`.",
    "select_held_process": "Go on with it after `select --process N`.",
    "start_program": "Start it with `run` or `start`.",
    "make_repeatable": "If it reads the clock or random bytes, start it with `drive spawn --repeatable`. Racing threads, the network and files that it changes cannot be repeated.",
    "rewind_first": "`drive rewind` goes back to its last stop.",
    "reverse_by_rerun": "Add --rerun to go back by running the program again, or use `record` first.",
    "pause_first": "Use `interrupt` or `wait` first.",
    "await_command": "Use `wait` for the command in progress, or `interrupt` to abort it.",
    "use_own_command": "`methods` lists what this session can do.",
    "evaluate_as_command": "This read may not have side effects. Run it as a console `command`.",
    "evaluate_plain_name": "Give a name, with members and constant indexes.",
    "load_file": "Load one with `cmd file PATH`.",
    "list_sections": "`cmd info files` lists its sections."
}
NOT_OWN_SOURCE = "^/usr/(include|lib)/|/include/c\\+\\+/|^/rustc/|^/rust/deps/|/rustc-[\\d.]+/library/|^library/\\w+/src/.*\\.rs|/rustlib/src/|/(libsanitizer|compiler-rt)/|vg_replace_"
NOT_OWN_LIBRARY = "^(/usr)?/lib(32|64)?/|/lib(stdc\\+\\+|gcc_s)\\.so"
QUESTION_PROMPTS = {
    "question": "\\(\\[?y\\]? or \\[?n\\]?\\)\\s*$",
    "pager": "--Type <RET>|without paging--",
    "python": "^(>>>|\\.\\.\\.( |$))",
    "block": "^ *>"
}
PIXEL_BYTES = {
    "gray8": 1,
    "gray16": 2,
    "gray32f": 4,
    "gray64f": 8,
    "rgb565": 2,
    "rgb8": 3,
    "bgr8": 3,
    "rgba8": 4,
    "bgra8": 4,
    "argb8": 4,
    "bgrx8": 4,
    "rgb32f": 12,
    "rgba32f": 16
}
CRASH_SIGNALS = [
    "SIGSEGV",
    "SIGBUS",
    "SIGFPE",
    "SIGILL",
    "SIGABRT",
    "SIGSYS"
]


def _build(**fields):
    if None not in fields.values():
        return fields
    return {name: value for name, value in fields.items() if value is not None}


def __getattr__(name):
    if not name[0].isupper():
        raise AttributeError(name)
    return _build
