"""Arrays, vectors, and the three ways of treating bounds."""

import collections
import itertools

import numpy as np
import pytest

import irkit.kernel as ik

CUBE = np.arange(24.0).reshape(2, 3, 4)


def test_shapes_rows_and_views(agrees):
    def look(a, out, scalar):
        depth, height, width = a.shape
        out[0], out[1], out[2] = depth * 100 + height * 10 + width, a.size, a.ndim + len(a[0])
        out[3], out[4], out[5] = a[1][2][3], a[1, 2][1], a[:, 1][1, 2]
        out[6], out[7], out[8] = a[..., 2][1, 1], a[1, ::-1, 1:][0, 1], a.shape[-1]
        out[9] = scalar[()] + (a[0].shape == a[1].shape)
        a[0, 1:][1, 0] = -1

    agrees(look, CUBE, np.zeros(10), np.array(5.0))


def summary(part, out):
    out[0] = len(part)
    for value in part:
        out[1] = out[1] * 7 + value


def test_slices_with_run_time_bounds(agrees):
    def cut(x, bounds, out):
        for k, (start, stop, step) in enumerate(bounds):
            summary(x[start:stop:step], out[k, 0])
            summary(x[start:stop], out[k, 1])
            summary(x[start::step], out[k, 2])
            summary(x[:stop:-2], out[k, 3])

    places = (-(2**63), -6, -2, 0, 3, 5, 2**63 - 1)
    bounds = np.array(list(itertools.product(places, places, (1, -1, 2, -(2**63) + 1))))
    agrees(cut, np.arange(1, 6), bounds, np.zeros((len(bounds), 4, 2), int))


def test_slices_with_constant_bounds(agrees):
    def cut(x, far, out):
        summary(x[1:-1], out[0])
        summary(x[::-1], out[1])
        summary(x[-(2**70) : 2**70 : 3], out[2])
        summary(x[2:far], out[3])

    agrees(cut, np.arange(1, 6), np.uint64(2**64 - 1), np.zeros((4, 2), int))


def test_arrays_chosen_at_run_time(agrees):
    def ping_pong(a, b, steps):
        source, target = a, b[::2]
        for _ in range(steps):
            for i in range(len(source)):
                target[i] = source[i] + 1
            source, target = target, source
        (a if steps > 2 else b)[0] = -1

    agrees(ping_pong, np.zeros(3), np.zeros(6), 3)


def row_above(table, limit):
    for row in table:
        if row[0] > limit:
            return row
    return table[0]


def test_a_helper_returns_a_row(agrees):
    def mark(table):
        row_above(table, 3)[1] = -1
        row_above(table, 99)[2] = -2

    agrees(mark, CUBE[0])


def test_local_arrays(agrees):
    def histogram(x, out):
        counts, other = ik.local(x.dtype, (2, 2)), ik.local(np.int64, (2, 2))
        for k in range(counts.size):
            counts[k // 2, k % 2] = other[k // 2, k % 2] = 0
        for value in x:
            counts[value % 2, value // 2 % 2] += 1
            counts, other = other, counts
        out[:] = tuple(counts[k // 2, k % 2] for k in range(4))

    agrees(histogram, np.arange(11), np.zeros(4))


def test_stores_convert_as_numpy_does(agrees):
    def store(x, small, flags):
        small[0], small[1], small[2] = x[0], 2.9, True
        small[3] += x[0]
        flags[0], flags[1] = x[0], 0

    agrees(store, np.array([7.9]), np.ones(4, np.int8), np.ones(2, bool))


Point = collections.namedtuple("Point", "x y")
MOVES = (Point(0, 1), Point(-1, 0.5), Point(4, 3))


def test_tuples_with_run_time_indices(agrees):
    def move(choices, out):
        for i, choice in enumerate(choices):
            out[i] = MOVES[choice].x * 10 + MOVES[choice].y + (5, 6, 7)[choice]

    agrees(move, np.array([2, 0, 1], np.uint8), np.zeros(3))


def test_vectors(agrees):
    def attract(positions, out):
        x, y, z = positions[0]
        own, force = ik.vector(x, y, z), ik.vector(0, 0.0, 0)
        for j in range(1, len(positions)):
            away = ik.vector(positions[j, 0], positions[j, 1], positions[j, 2]) - own
            force += 2 * away / ik.dot(away, away)
        out[0] = -force
        out[1] = ik.f64(abs(force)) * 0.1
        out[2] = force.sum(), sum(own), force[len(positions) % 3]

    agrees(attract, np.float32(CUBE[0].T ** 1.5), np.zeros((3, 3)))


def test_unpacking_an_array_checks_its_length(engine):
    def unpack(x):
        x[0], x[1] = x

    with pytest.raises(ValueError, match="expected 2 values to unpack"):
        engine(unpack)[1, 1](np.zeros(3))


def poke(a, out, i, j):
    out[0] = a[i, j]
    out[1] = a[i][j] + (1, 2, 3)[j]
    out[2] = ik.atomic_add(a, (i, j), 1)
    a[i, j] += 10
    a[i, 1:][j - 1] = 5


@pytest.mark.parametrize(("i", "j", "axis"), [(3, 1, 0), (-1, 1, 0), (1, 4, 1), (0, -1, 1)])
def test_bounds_raise(engine, i, j, axis):
    a = CUBE[0].copy()
    with pytest.raises(IndexError, match=f"index {(i, j)[axis]} .* axis {axis} of 'a'") as caught:
        engine(poke)[1, 1](a, np.zeros(3), i, j)
    assert f"test_arrays.py:{poke.__code__.co_firstlineno + 1}:" in str(caught.value)
    assert (a == CUBE[0]).all()


@pytest.mark.parametrize(("i", "j", "picked"), [(3, 1, 2), (-1, 1, 2), (1, 4, 0), (0, -1, 0)])
def test_bounds_ignore(engine, i, j, picked):
    whole, out = CUBE.reshape(6, 4).copy(), np.ones(3)
    engine(poke, bounds="ignore")[1, 1](whole[1:4], out, i, j)
    assert list(out) == [0, picked, 0] and (whole == CUBE.reshape(6, 4)).all()


@pytest.mark.parametrize("bounds", ["raise", "ignore", "unchecked"])
def test_every_mode_agrees_within_bounds(engine, bounds):
    a, out = CUBE[0].copy(), np.zeros(3)
    engine(poke, bounds=bounds)[1, 1](a, out, 1, 2)
    assert list(out) == [6, 9, 6] and a[1, 2] == 5
