"""Canonical patterns for the control flow of any dialect."""
