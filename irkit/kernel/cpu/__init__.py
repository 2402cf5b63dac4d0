"""Launching kernels on this CPU."""
