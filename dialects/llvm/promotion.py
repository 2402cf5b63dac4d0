"""What lets the memory passes work on LLVM ops."""
