"""Recursion of any depth, written as generators that yield their recursive calls."""

from collections.abc import Iterator
from typing import TypeAlias

Task: TypeAlias = Iterator["Task"]


def run_task(task: Task) -> None:
    """Run `task`. Each task that it yields runs to its end before the task goes on."""
    stack = [task]
    while stack:
        for subtask in stack[-1]:
            stack.append(subtask)
            break
        else:
            stack.pop()
