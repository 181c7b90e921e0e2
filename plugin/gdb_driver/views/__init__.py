"""A value seen as a whole: as a graph, a table, an image or a text."""
