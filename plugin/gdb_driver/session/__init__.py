"""What is known of the session: its state, journal and control. Nothing here calls gdb."""
