"""What the passes and patterns on loops and conditionals share."""
