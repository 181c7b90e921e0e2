"""Has the habits of GEF that matter to a driver, for machines without the real one."""

import gdb

for setting in ("confirm off", "pagination off", "print elements 0", "output-radix 0x10"):
    gdb.execute(f"set {setting}", to_string=True)
gdb.execute("set print pretty on")


class Context(gdb.Command):
    """Shows where the program is."""

    def invoke(self, argument, from_tty):
        print("\033[1;30m──── \033[0m\033[36mregisters\033[0m")
        print(f"\033[34m$pc\033[0m : {gdb.selected_frame().pc():#x}")
        gdb.execute("x/1i $pc")


class Vmmap(gdb.Command):
    """Lists the mappings, in colour."""

    def invoke(self, argument, from_tty):
        with open(f"/proc/{gdb.selected_inferior().pid}/maps") as maps:
            for line in maps:
                print(f"\033[35m{line.rstrip()}\033[0m")


def hook_stop_handler(event):
    gdb.execute("context")


Context("context", gdb.COMMAND_USER)
Vmmap("vmmap", gdb.COMMAND_USER)
gdb.prompt_hook = lambda _: "\001\033[1;32m\002gef➤  \001\033[0m\002"
gdb.events.stop.connect(hook_stop_handler)
