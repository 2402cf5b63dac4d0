"""Calls of the CUDA driver, with their errors as exceptions."""

import functools
from typing import Any


class CudaError(RuntimeError):
    """The driver is missing, or has refused a call."""


@functools.cache
def bindings() -> Any:
    try:
        from cuda.bindings import driver
    except ImportError:
        raise CudaError("a launch on a GPU needs `pip install 'irkit[cuda]'`") from None
    return driver


def call(name: str, *arguments: Any) -> Any:
    """What the function gives besides its status, if anything."""
    status, *results = getattr(bindings(), name)(*arguments)
    require_success(name, status)
    return results[0] if results else None


def require_success(name: str, status: Any) -> None:
    if status != bindings().CUresult.CUDA_SUCCESS:
        raise CudaError(f"{name} failed with {status.name}")


def has_happened(event: Any) -> bool:
    (status,) = bindings().cuEventQuery(event)
    if status == bindings().CUresult.CUDA_ERROR_NOT_READY:
        return False
    require_success("cuEventQuery", status)
    return True
