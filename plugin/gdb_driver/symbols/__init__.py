"""The loaded binaries, their functions, and the user's names for them."""
