"""Statements and expressions that branch, against the same function as plain Python."""

import enum
import math

import numpy as np
import pytest

import irkit.kernel as ik

BIG = 2**63 - 1
DATA = np.array([3, -1, 4, 1, -5, 9, 2, 6], np.int32)


def zeros(count=8, dtype=np.int64):
    return np.zeros(count, dtype)


def ir_of(function, *arguments, **options):
    return ik.kernel(**options)(function).compile(*arguments, cube_dim=32, emit="ir")


def test_ranges_with_run_time_steps(agrees):
    def walk(bounds, out):
        for k, (start, stop, step) in enumerate(bounds):
            for i in range(start, stop, step):
                out[k, 0] += 1
                out[k, 1] = i
            for i in reversed(range(start, stop, step)):
                out[k, 2] = i
                break
            out[k, 3] = len(range(start, stop, step))

    bounds = [(0, 10, 3), (10, 0, -3), (5, 5, 1), (5, 0, 1), (0, 5, -1), (BIG - 5, BIG, 4)]
    bounds += [(-BIG - 1, BIG, BIG), (BIG, -BIG - 1, -BIG - 1), (-BIG + 4, -BIG - 1, -3)]
    agrees(walk, np.array(bounds), zeros((len(bounds), 4)))


@pytest.mark.parametrize("step", [1, 3, -1, -3])
def test_ranges_with_constant_steps_never_wrap(agrees, step):
    def walk(bounds, out):
        for k, (start, stop) in enumerate(bounds):
            for i in range(start, stop, step):
                out[k, 0] += 1
                out[k, 1] = i
            for i in range(start, stop, step):
                if i == 7:
                    break
                out[k, 2] += 1

    edges = [(0, 10), (BIG - 4, BIG), (-BIG - 1, -BIG + 3)]
    agrees(walk, np.array(edges + [edge[::-1] for edge in edges]), zeros((6, 3)))


def test_a_step_of_zero_faults(engine):
    def walk(out, step):
        for i in range(0, 4, step):
            out[i] = 1

    with pytest.raises(ValueError, match="must not be zero"):
        engine(walk)[1, 1](zeros(), 0)


def test_break_continue_and_else(agrees):
    def search(x, out):
        for k in range(len(out)):
            total = i = 0
            for i in range(len(x)):
                if x[i] < 0:
                    if k % 2:
                        continue
                    total += 100
                elif x[i] == k:
                    break
                total += x[i]
            else:
                if k == 7:
                    break
                out[k] = -total
                continue
            out[k] = total * 10 + i

    def search_with_index(x, out):
        for k in range(len(out)):
            i = 0
            while i < len(x):
                if x[i] == k:
                    break
                i += 1
            else:
                i = -1
            out[k] = i

    agrees(search, DATA, zeros(10))
    agrees(search_with_index, DATA, zeros(10))


def test_variables_that_a_loop_always_binds(agrees):
    def bound(x, out):
        i = 0
        while True:
            seen = x[i]
            if seen > 5:
                break
            i += 1
        for k in range(3):
            last = x[k]
        while (n := i - 2) > 0:
            i = n
            out[3] += n
        out[0], out[1], out[2], out[4] = seen, last, k, n

    agrees(bound, DATA, zeros())


def test_a_loop_that_always_runs_and_leaves(agrees):
    def first(x):
        for i in range(2):
            value = x[i]
            return value
        return value

    def once(x, out):
        for k in range(2):
            out[k] = k
        out[2] = first(x) + len(x)

    agrees(once, DATA, zeros())


def test_a_path_that_leaves_does_not_change_the_others_types(agrees):
    def typed(x, out):
        for i in range(len(x)):
            if x[i] > 0:
                if x[i] > 5:
                    value = ik.f64(1)
                    out[i] = value
                    continue
                value = ik.u8(200)
            else:
                value = ik.u8(100)
            out[i] = value + value

    agrees(typed, DATA, zeros())


def test_weak_values_take_the_type_that_they_meet(agrees):
    def accumulate(x, small, out):
        total, late, count = 0.0, 0, 0
        for i in range(len(x)):
            late = total
            total += x[i] * 0.1
            count += small[i]
        assert total.dtype == late.dtype == ik.f32 and count.dtype == ik.u8
        out[0], out[1], out[2] = total, late, count

    agrees(accumulate, DATA.astype(np.float32), np.full(8, 99, np.uint8), zeros(3, float))


def test_types_promote_where_paths_join(engine):
    def mixed(a, b, out):
        value = a if a > 0 else b
        assert value.dtype == ik.i16 and max(a, b).dtype == ik.i16
        assert (a if a > 0 else 0.5).dtype == ik.f64
        out[0] = value + value

    out = zeros(1)
    engine(mixed)[1, 1](np.int8(100), np.uint8(200), out)
    assert out[0] == 200


def test_weak_integers_wrap_in_loops(engine):
    def generate(out, hashes):
        state, digest = 12345, 14695981039346656037
        for i in range(len(out)):
            state = state * 6364136223846793005 + 1442695040888963407
            digest = (digest ^ ik.u64(i)) * 1099511628211
            out[i], hashes[i] = state, digest

    out, hashes = zeros(3), zeros(3, np.uint64)
    engine(generate)[1, 1](out, hashes)
    state, digest = 12345, 14695981039346656037
    for i in range(3):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        digest = (digest ^ i) * 1099511628211 % 2**64
        assert (int(out[i]) % 2**64, hashes[i]) == (state, digest)


def test_short_circuits_and_chains(agrees):
    def noted(log, value):
        log[0] = log[0] * 3 % 1000003 + value
        return value

    def guarded(x, out, log):
        for i, value in enumerate(x):
            d = value - 1
            out[i, 0] = d != 0 and 8 // d > 1
            out[i, 1] = i + 1 >= len(x) or x[i + 1] > 0
            out[i, 2] = d or 7
            out[i, 3] = d and value
            out[i, 4] = 0 < noted(log, value) < noted(log, 5) != noted(log, d)
            out[i, 5] = value in (1, 2, 9) or value not in range(-2, 4)
            if d > 0 and (half := d // 2) >= 1 and not half > 3:
                out[i, 6] = d

    agrees(guarded, DATA, zeros((8, 7)), zeros(1))


class Mode(enum.IntEnum):
    ADD = 4
    DROP = 9


def test_match(agrees):
    def classify(x, out):
        for i in range(len(x)):
            match x[i]:
                case 1 | 2:
                    kind = 10
                case -1:
                    continue
                case Mode.ADD:
                    kind = 20
                case other if other < 0:
                    kind = other
                case 6:
                    return
                case _:
                    kind = 30
            out[i] = kind

    agrees(classify, DATA, zeros())


def test_loops_over_tuples_are_unrolled(agrees):
    def stencil(x, out):
        for i in range(1, len(x) - 1):
            for offset, weight in ((-1, 2), (0, 0.5), (1, 3)):
                if x[i + offset] < 0:
                    continue
                if x[i + offset] == 9:
                    break
                out[i] += weight * x[i + offset]
            else:
                out[i] += 1000

    agrees(stencil, DATA, zeros(8, float))
    assert ir_of(stencil, DATA, zeros(8, float)).count("scf.for") == 1


def test_assignments(agrees):
    def shuffle(x, out):
        a, b = 0, 1
        for _ in range(len(x)):
            a, b = b, a + b
        i = j = 2
        i, x[i] = 5, 77
        (p, q), r = (x[0], x[1]), x[2]
        x[0], x[1] = x[1], x[0]
        width: int = 3
        pair = (0, 0.5)
        for value in x:
            pair = (pair[0] + 1, pair[1] * value)
        out[0], out[1], out[2], out[3] = a, i + j, p * q - r, width
        out[4], out[5] = pair
        out[6] += 5
        out[6] **= 2
        out[6] //= 2

    agrees(shuffle, DATA, zeros(8, float))


def first_above(x, limit, *, missing=-1):
    for i in range(len(x)):
        for repeat in (0, 1):
            if x[i] + repeat > limit:
                return i, x[i]
    return missing, 0


def power(base, exponent):
    return 1 if exponent == 0 else base * power(base, exponent - 1)


def total(*values, scale=2):
    return sum(value * scale for value in values)


def fill(row, value):
    if value < 0:
        return
    for j in range(len(row)):
        row[j] = value


def test_helpers(agrees):
    def calling(x, out, rows, combine: ik.Const):
        for k in range(4):
            out[k, 0], out[k, 1] = first_above(x, limit=4 * k, missing=-k)
            out[k, 2] = power(x[k], 3) + total(*first_above(x, k)) + combine(k, x[k])
            fill(rows[k], x[k])

    agrees(calling, DATA, zeros((4, 3)), zeros((4, 2)), lambda a, b: a - 2 * b)


def test_a_failed_assertion_stops_the_unit(engine):
    def never(value):
        assert False, "no such value"  # noqa: B011

    def checked(x, out):
        assert len(x) > 2, "too short"
        out[0] = 1 if x[0] > 0 else never(x[0])

    out = zeros(1)
    engine(checked)[1, 1](DATA, out)
    assert out[0] == 1
    with pytest.raises(AssertionError, match="too short"):
        engine(checked)[1, 1](DATA[:1], out)
    with pytest.raises(AssertionError, match="no such value"):
        engine(checked)[1, 1](DATA[1:], out)


def test_branches_on_constants_are_not_compiled(agrees):
    def flexible(x, out, mode: ik.Const, scale: ik.Const[float | None]):
        if mode == "list":
            out[0] = [1]
        elif x.ndim == 2:
            out[0] = x[0, 0]
        elif mode is Mode.DROP and scale is not None and x.dtype == np.int32:
            out[0] = x[0] * scale
        while scale is None:
            out[0] = {}

    assert agrees(flexible, DATA, zeros(1, float), Mode.DROP, 1.5)[1] == 4.5


def test_print(engine, capfd):
    def report(x, flag):
        print("x", x[0], ik.u8(200), flag, 0.5, None)
        print(f"{x[1]}% of {len(x)=}", (x[0], "a"), sep="|", end="!\n")

    engine(report)[1, 1](DATA, True)
    assert capfd.readouterr().out == "x 3 200 True 0.5 None\n-1% of len(x)=8|(3, 'a')!\n"


def test_ordinary_loops_are_plain():
    def plain(x, out, n):
        total = 0.0
        for i in range(ik.ABSOLUTE_POS, len(x), ik.CUBE_DIM * ik.CUBE_COUNT):
            for k in range(n, 0, -1):
                if k % 4 == 0:
                    continue
                total += x[i // 3]
        while n > 0:
            n //= 2
        out[n] = total

    text = ir_of(plain, zeros(8, np.float32), zeros(8, np.float32), 3, bounds="unchecked")
    assert (text.count("scf.for"), text.count("scf.while")) == (2, 1)
    assert "i1" not in text and "cube.check" not in text and "select" not in text


def test_fastmath_keeps_special_values(engine):
    def fast(x, out):
        i = ik.UNIT_POS
        out[i, 0], out[i, 1], out[i, 2] = x[i] * 0.0, x[i] ** -1.5, x[i] ** 3
        out[i, 3] = math.isnan(x[i] - x[i])

    x = np.array([0.0, -0.0, math.inf, -math.inf, math.nan, 2.5, -2.5], np.float32)
    out = zeros((7, 4), np.float32)
    engine(fast, fastmath=True)[1, 7](x, out)
    with np.errstate(all="ignore"):
        wanted = np.stack([x * 0, x**-1.5, x**3, np.isnan(x - x)], axis=1)
    np.testing.assert_allclose(out, wanted, rtol=1e-5)
    assert "fastmath<reassoc,contract,afn>" in ir_of(fast, x, out, fastmath=True).replace(", ", ",")
    assert "fastmath" not in ir_of(fast, x, out)
