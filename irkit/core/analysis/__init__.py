"""Facts about IR: block orders, dominance, and whether it is valid."""
