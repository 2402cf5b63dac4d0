"""Running ops by their own `evaluate`. `irkit.core.evaluation` has the public names."""
