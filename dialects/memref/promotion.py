"""How the memory optimizations see the ops of this dialect."""
