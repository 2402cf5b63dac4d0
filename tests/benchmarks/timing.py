"""One way of timing, for every framework."""

import gc
import time

MOST_REPEATS = 7
BUDGET_SECONDS = 2.0


def best_time(work, prepare=lambda: None):
    """The least time of `work(prepare())`, with the collector left as a user has it."""
    times = []
    while len(times) < MOST_REPEATS and sum(times) < BUDGET_SECONDS:
        argument = prepare()
        gc.collect()
        start = time.process_time()
        kept = work(argument)
        times.append(time.process_time() - start)
        del argument, kept
    return min(times)
