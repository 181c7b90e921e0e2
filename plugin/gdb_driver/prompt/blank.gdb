# Sourced for the sake of reading a line: see `keyboard.command_ended`.
