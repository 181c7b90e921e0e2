"""The methods that run the program, set it up and describe the session."""
