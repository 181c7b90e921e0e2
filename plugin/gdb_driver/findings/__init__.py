"""Says why the program failed, as far as its stack and memory show."""
