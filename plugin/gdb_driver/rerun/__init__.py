"""Answers questions about the past by running the program again, and takes the session back."""
