"""The IR's data structures. Names with a leading underscore are shared within `irkit.core`."""
