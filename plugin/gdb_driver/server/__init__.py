"""Takes requests from the socket to gdb's thread, and sees that each is answered."""
