"""The streams of other libraries, as the driver's handles."""

from typing import Any

from irkit.kernel.errors import refusal

# The driver's name for the default stream, and DLPack's, which forbids 0.
LEGACY_STREAM = 1


def stream_handle(stream: Any) -> int:
    """`stream` is None, a handle, or a stream of CuPy, PyTorch or `cuda.core`."""
    if stream is None:
        return LEGACY_STREAM
    if hasattr(stream, "__cuda_stream__"):
        handle = stream.__cuda_stream__()[1]
    else:
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if type(handle) is not int or handle < 0:
        raise refusal(f"`stream` is a CUDA stream or its handle, not {stream!r:.80}")
    return handle or LEGACY_STREAM
