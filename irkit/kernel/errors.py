"""The error of a launch that is refused."""


def refusal(message: str) -> Exception:
    """An `IRError` that is also a `TypeError` and a `ValueError`."""
    # Imported here, since a launch from the cache does without the core.
    from irkit.core.interpret.host import ArgumentError

    return ArgumentError(message)
