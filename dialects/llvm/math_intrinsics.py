"""Intrinsics for math functions and integer arithmetic."""
