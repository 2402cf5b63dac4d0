"""Changing IR: the rewriter, patterns, folding, the greedy driver and dialect conversion."""
