"""One side of a comparison: it walks the program and reports its state. The core compares."""
