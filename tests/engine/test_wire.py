import pickle
from collections import deque
from contextlib import suppress
from fractions import Fraction

import msgpack
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from rlgrade.sandbox.worker import wire
from rlgrade.testing.showing import show

seeded = settings(derandomize=True, database=None, max_examples=200)


@seeded
@given(arrays.arrays(st.sampled_from(["?", "u1", "i8", "f4", "f8"]), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_cross_unchanged(array):
    np.testing.assert_array_equal(wire.decode(wire.encode(array.T)), array.T, strict=True)


def test_other_values_cross_as_plain_data():
    values = [(1, np.int8(2)), deque([np.True_]), range(2), Fraction(1, 2), 10**30, iter([])]
    assert wire.decode(wire.encode(values)) == [[1, 2], [True], [0, 1], 0.5, 1e30, wire.Opaque("list_iterator")]


@seeded
@given(st.binary(max_size=40), st.booleans())
def test_any_bytes_are_refused_or_safe_to_show(data, as_array):
    shown = ""
    with suppress(ValueError):
        shown = show(wire.decode(msgpack.packb(msgpack.ExtType(1, data)) if as_array else data))
    assert shown.isprintable()


@pytest.mark.parametrize(
    "payload",
    [
        pickle.dumps(print),
        msgpack.packb(msgpack.ExtType(1, msgpack.packb(["|O", [1], bytes(8)]))),
        msgpack.packb(msgpack.ExtType(1, msgpack.packb(["<f8", [10**12, 0], b""]))),
        msgpack.packb([[[]] * 200_000] * 20),
    ],
    ids=["pickle", "object array", "endless empty array", "millions of lists"],
)
def test_dangerous_replies_are_refused(payload):
    with pytest.raises(ValueError):
        wire.decode(payload)


def test_an_array_with_nine_axes_crosses():
    array = np.arange(512.0).reshape((2,) * 9)
    np.testing.assert_array_equal(wire.decode(wire.encode(array)), array, strict=True)
