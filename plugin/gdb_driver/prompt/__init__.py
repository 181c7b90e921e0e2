"""gdb's prompt and the terminal around it, which the plugin shares with the person."""
