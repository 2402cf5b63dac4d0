"""What lets LLVM functions be inlined."""
