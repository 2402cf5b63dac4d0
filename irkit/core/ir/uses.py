"""Use lists of values and blocks: one entry per use, added and removed in constant time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from irkit.core.ir.operation import Op

_LONGEST_LIST = 32


class UserCounts:
    """Takes over from a plain list that has grown too long to search."""

    __slots__ = ("_counts", "_total")

    def __init__(self, users: list[Op]) -> None:
        self._counts: dict[Op, int] = dict(Counter(users))
        self._total = len(users)

    def append(self, user: Op) -> None:
        self._counts[user] = self._counts.get(user, 0) + 1
        self._total += 1

    def extend(self, users: Iterable[Op]) -> None:
        for user in users:
            self.append(user)

    def remove(self, user: Op) -> None:
        count = self._counts.pop(user)
        if count > 1:
            self._counts[user] = count - 1
        self._total -= 1

    def __len__(self) -> int:
        return self._total

    def __iter__(self) -> Iterator[Op]:
        for user, count in self._counts.items():
            yield from (user,) * count


class Used(Protocol):
    _users: list[Op] | UserCounts


def add_uses(used: tuple[Used, ...], user: Op) -> None:
    """Record the uses, or none of them if one is of something erased."""
    for target in used:
        len(target._users)
    for target in used:
        target._users.append(user)


def remove_uses(used: Iterable[Used], user: Op) -> None:
    for target in used:
        users = target._users
        if len(users) > _LONGEST_LIST and isinstance(users, list):
            users = target._users = UserCounts(users)
        users.remove(user)
