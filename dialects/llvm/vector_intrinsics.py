"""Intrinsics for reductions and masked memory accesses."""
