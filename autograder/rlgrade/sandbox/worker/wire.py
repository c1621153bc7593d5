"""Messages between the grader and a worker.

Requests are pickles, as the worker trusts the grader. Replies are bounded plain data, as the grader trusts nothing.
"""

import numbers
from collections import deque
from dataclasses import dataclass
from typing import IO, Any

import msgpack
import numpy as np

MAX_BYTES = 32 * 2**20
MAX_ITEMS = 2_000_000
_ARRAY, _OPAQUE = 1, 2
_DTYPES = {dtype.str: dtype for dtype in map(np.dtype, "?bhiqBHIQefd")}


@dataclass(frozen=True)
class Opaque:
    """A value that is not plain data. Only the name of its type crosses."""

    type_name: str


def send(stream: IO[bytes], payload: bytes) -> None:
    stream.write(len(payload).to_bytes(4) + payload)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    header = stream.read(4)
    size = int.from_bytes(header)
    if size > MAX_BYTES:
        raise ValueError("message too large")
    payload = stream.read(size)
    if len(header) < 4 or len(payload) < size:
        raise EOFError
    return payload


def encode(value: Any) -> bytes:
    payload: bytes = msgpack.packb(value, default=_plain, unicode_errors="replace")
    if len(payload) > MAX_BYTES:
        raise ValueError("message too large")
    return payload


def _plain(value: Any) -> Any:
    if isinstance(value, np.integer | np.bool_):
        return value.item()
    if isinstance(value, np.ndarray | np.floating):  # a float32 scalar keeps its dtype, as an array of shape ()
        if value.dtype.str not in _DTYPES:
            return value.astype(float) if value.dtype.kind == "f" else np.asarray(value).tolist()
        return msgpack.ExtType(_ARRAY, msgpack.packb([value.dtype.str, value.shape, np.asarray(value).tobytes()]))
    if isinstance(value, range | deque) or type(value).__module__ == "array":
        return list(value)
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    return msgpack.ExtType(_OPAQUE, type(value).__name__.encode())


def decode(payload: bytes) -> Any:
    """Raises ValueError for anything that `encode` would not have made, or that would swell in memory."""
    items = 0

    def counted(container: Any) -> Any:
        nonlocal items
        items += len(container) + 1
        if items > MAX_ITEMS:
            raise ValueError("too many items")
        return container

    def extension(code: int, data: bytes) -> Any:
        counted(range(10))
        if code != _ARRAY:
            return Opaque(data[:60].decode(errors="replace"))
        dtype, shape, raw = msgpack.unpackb(data, max_array_len=8, max_map_len=0)
        if max(shape, default=0) > MAX_BYTES:  # an empty array can claim any length
            raise ValueError("array too long")
        return np.frombuffer(raw, _DTYPES[dtype]).reshape(shape)

    try:
        limits = {"max_array_len": MAX_ITEMS // 8, "max_map_len": MAX_ITEMS // 8, "strict_map_key": False}
        return msgpack.unpackb(payload, ext_hook=extension, list_hook=counted, object_hook=counted, **limits)
    except (TypeError, KeyError, OverflowError, msgpack.UnpackException) as error:
        raise ValueError("malformed message") from error
