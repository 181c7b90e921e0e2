"""The heap, pointer chains and searching, in a process or a core."""
