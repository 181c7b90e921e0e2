"""Controls an x86-64 Linux process directly, far faster than gdb can. Nothing here calls gdb."""
