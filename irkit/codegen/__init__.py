"""From the LLVM dialect to LLVM IR and machine code. Nothing else imports llvmlite."""
