"""What passes share that place new SSA values, in CFGs and structured regions alike."""
