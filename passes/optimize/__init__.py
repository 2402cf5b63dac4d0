"""Passes that improve IR of any dialect, through interfaces alone."""
