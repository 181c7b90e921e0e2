"""Requests, replies and events on their way through a connection. Nothing here calls gdb."""
