"""Testing dialects and passes. pytest finds `irkit.testing.plugin` by itself."""
