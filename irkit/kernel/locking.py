"""The lock under which kernels are compiled and loaded."""

import os
import threading

compiler_lock = threading.RLock()

# A fork waits for a compile to end. Otherwise the child would inherit held locks, LLVM's too.
os.register_at_fork(
    before=compiler_lock.acquire,
    after_in_parent=compiler_lock.release,
    after_in_child=compiler_lock.release,
)
