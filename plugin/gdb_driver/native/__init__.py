"""Controls an x86-64 Linux process directly, by ptrace. Nothing here calls gdb."""
