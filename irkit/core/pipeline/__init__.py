"""Passes, pipelines of them, and the pass manager that runs and watches them."""
