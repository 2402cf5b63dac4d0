"""Calls from Python, which the JIT takes and refuses as the interpreter does."""

import gc
import os
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest

import irkit
from irkit.codegen.library import Library
from irkit.core import Dialect, Type, UndefinedBehavior, implements
from irkit.core.builtin import IntegerType, Signedness, f32
from irkit.passes.to_llvm import ToLLVMType

ECHOES = [
    ("i1", 1, True),
    ("i7", 127, -1),
    ("ui7", 127, 127),
    ("i8", 200, -56),
    ("si8", -128, -128),
    ("ui16", 65535, 65535),
    ("i33", -(2**32), -(2**32)),
    ("ui64", 2**64 - 1, 2**64 - 1),
    ("i128", 2**127, -(2**127)),
    ("i300", -(3**100), -(3**100)),
    ("index", np.int64(-5), -5),
    ("f16", 0.1, 0.0999755859375),
    ("bf16", 257, 256.0),
    ("f8E4M3FN", 0.4, 0.40625),
    ("f4E2M1FN", -2.9, -3.0),
    ("f32", 1e39, float("inf")),
    ("f64", 2**53 + 1, 2.0**53),
    ("vector<3xi1>", [1, 0, 1], (True, False, True)),
    ("vector<3xi7>", [1, -2, 63], (1, -2, 63)),
    ("vector<2xf8E5M2>", np.array([1.0, -0.5]), (1.0, -0.5)),
    ("vector<3xindex>", [1, -2, 3], (1, -2, 3)),
    ("!llvm.ptr", 4096, 4096),
    ("!llvm.struct<(i1, array<2 x f64>, ptr)>", (1, [2, 3], None), (True, (2.0, 3.0), 0)),
]


def echo_module(types):
    return irkit.parse(
        "".join(
            f"""func.func @echo{number}(%pad: i8, %x: {type}) -> (i8, {type}) {{
              return %pad, %x : i8, {type}
            }}"""
            for number, type in enumerate(types)
        )
    )


@pytest.fixture(scope="module")
def echoes():
    module = echo_module(type for type, _, _ in ECHOES)
    return irkit.interpret(module), irkit.jit(module, opt_level=0), irkit.jit(module)


@pytest.mark.parametrize("number", range(len(ECHOES)), ids=[case[0] for case in ECHOES])
def test_values_cross_both_ways(echoes, number):
    _, given, expected = ECHOES[number]
    for program in echoes:
        assert repr(program[f"echo{number}"](-1, given)) == repr((-1, expected))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("echo3", (0, 256)),
        ("echo3", (0, 1.0)),
        ("echo3", (0,)),
        ("echo5", (0, -1)),
        ("echo15", (0, "1")),
        ("echo17", (0, [1])),
        ("echo21", (0, "text")),
        ("echo22", (0, (1, 2))),
        ("missing", ()),
    ],
)
def test_refusals_are_the_interpreters(echoes, name, arguments):
    messages = set()
    for program in echoes:
        with pytest.raises(irkit.IRError) as refusal:
            program[name](*arguments)
        messages.add(str(refusal.value))
    assert len(messages) == 1


def test_a_narrow_index_refuses_what_does_not_fit():
    module = irkit.parse("""module attributes {irkit.index_width = 32} {
      func.func @f(%x: index) -> index { return %x : index }
    }""")
    function = irkit.jit(module).f
    assert function(-7) == -7
    with pytest.raises(irkit.IRError, match="does not fit"):
        function(2**40)


def test_a_users_type_passes_as_what_it_lowers_to():
    units = Dialect("jit_units")

    class Count(Type, dialect=units, name="count"):
        pass

    class Weighted(Type, dialect=units, name="weighted"):
        pass

    @implements(ToLLVMType)
    def convert_count(type: Count, converter):
        return IntegerType(8, Signedness.unsigned)

    @implements(ToLLVMType)
    def convert_weighted(type: Weighted, converter):
        return [Count(), f32]

    program = irkit.jit(echo_module(["!jit_units.count", "!jit_units.weighted"]))
    assert program.echo0(1, 200) == (1, 200)
    assert program.echo1(1, (200, 0.5)) == (1, (200, 0.5))


ARRAYS = """
func.func @copy(%from: memref<?xi8>, %to: memref<?xi8>) {
  %zero = arith.constant 0 : index
  %0 = memref.load %from[%zero] : memref<?xi8>
  memref.store %0, %to[%zero] : memref<?xi8>
  return
}
func.func @forward(%from: memref<?xi8>, %to: memref<?xi8>) {
  call @copy(%from, %to) : (memref<?xi8>, memref<?xi8>) -> ()
  return
}
"""


@pytest.mark.parametrize("opt_level", [0, 2])
@pytest.mark.parametrize("name", ["copy", "forward"])
def test_a_read_only_array_is_read_but_never_written(name, opt_level):
    function = irkit.jit(irkit.parse(ARRAYS), opt_level)[name]
    frozen, writable = np.frombuffer(b"\x07", np.int8), np.zeros(1, np.int8)
    function(frozen, writable)
    assert writable[0] == 7
    with pytest.raises(irkit.IRError, match=r"argument 2 .* read-only"):
        function(np.ones(1, np.int8), frozen)
    assert frozen[0] == 7


def test_any_name_and_private_functions_are_reachable():
    module = irkit.parse(r"""
      func.func private @"two \"words\"\00\FF"(%x: i32) -> i32 { return %x : i32 }
      func.func @"llvm.abs"(%x: i32) -> i32 { return %x : i32 }
      func.func @abs(%x: i32) -> i32 { return %x : i32 }
      func.func @exp(%x: f64) -> f64 {
        %0 = math.exp %x : f64
        return %0 : f64
      }
      func.func @uses_own_abs(%x: i32) -> i32 {
        %0 = call @abs(%x) : (i32) -> i32
        return %0 : i32
      }""")
    before = str(module)
    program = irkit.jit(module)
    assert program['two "words"\0\udcff'](3) == program["llvm.abs"](3) == 3
    assert (program.uses_own_abs(-3), program.exp(0)) == (-3, 1.0)
    assert str(module) == before


@pytest.mark.parametrize("opt_level", [0, 2])
def test_symbols_resolve_in_libc_and_libm_or_raise(opt_level):
    text = """
      func.func private @never_used()
      func.func private @NAME(f64) -> f64
      func.func @f(%x: f64) -> f64 {
        %0 = call @NAME(%x) : (f64) -> f64
        return %0 : f64
      }"""
    assert irkit.jit(irkit.parse(text.replace("NAME", "cbrt")), opt_level).f(8) == 2
    with pytest.raises(irkit.IRError, match=r":3:7: error: @no_such_thing is only declared"):
        irkit.jit(irkit.parse(text.replace("NAME", "no_such_thing")), opt_level)


def test_plain_numbers_at_the_edges_of_their_types():
    module = irkit.parse("func.func @f(%a: i8, %b: f32) -> (i8, f32) { return %a, %b : i8, f32 }")
    native, interpreted = irkit.jit(module).f, irkit.interpret(module).f
    for arguments in [(-128, 0.1), (255, 1e39), (True, 2**60 + 2**36 + 1), (127, 1e-46)]:
        assert native(*arguments) == interpreted(*arguments)
    for arguments in [(256, 0.0), (1.0, 0.0), (1,)]:
        with pytest.raises(irkit.IRError):
            native(*arguments)


def test_code_lives_as_long_as_a_function_and_no_longer():
    def libraries():
        return {weakref.ref(each) for each in gc.get_objects() if type(each) is Library}

    before = libraries()
    function = irkit.jit(echo_module(["i32"])).echo0
    gc.collect()
    (library,) = libraries() - before
    assert function(1, 2) == (1, 2)
    del function
    assert library() is None


def test_calls_release_the_gil():
    wait = irkit.jit(
        irkit.parse("""
        llvm.func @wait(%started: !llvm.ptr, %go: !llvm.ptr) {
          %one = llvm.mlir.constant(1 : i8) : i8
          llvm.store %one, %started atomic release {alignment = 1} : i8, !llvm.ptr
          llvm.br ^spin
        ^spin:
          %seen = llvm.load %go atomic acquire {alignment = 1} : !llvm.ptr -> i8
          %done = llvm.icmp "eq" %seen, %one : i8
          llvm.cond_br %done, ^end, ^spin
        ^end:
          llvm.return
        }""")
    ).wait
    started, go = np.zeros(1, np.int8), np.zeros(1, np.int8)
    thread = threading.Thread(target=wait, args=(started, go), daemon=True)
    thread.start()
    while not started[0]:
        thread.join(0.001)
    assert thread.is_alive()
    go[0] = 1
    thread.join()


@pytest.mark.parametrize("opt_level", [0, 2])
def test_failures_raise_and_leave_the_code_usable(opt_level, capfd):
    module = irkit.parse("""
      func.func private @abort()
      func.func @inner(%fine: i1) {
        cf.assert %fine, "100% \\"sure\\""
        return
      }
      func.func @checked(%fine: i1) -> i1 {
        call @inner(%fine) : (i1) -> ()
        return %fine : i1
      }
      func.func @aborts() {
        call @abort() : () -> ()
        return
      }
      llvm.func @traps() {
        llvm.intr.trap
        llvm.unreachable
      }""")
    messages = []
    for program in (irkit.interpret(module), irkit.jit(module, opt_level)):
        for name, arguments in ("checked", [False]), ("aborts", []), ("traps", []):
            with pytest.raises(UndefinedBehavior) as failure:
                program[name](*arguments)
            messages.append(str(failure.value).splitlines()[0])
        assert program.checked(True) is True
    assert messages[0].endswith(':4:9: error: assertion failed: 100% "sure"')
    assert messages[:3] == messages[3:]
    assert capfd.readouterr() == ("", "")


def test_native_output_is_in_order_with_pythons():
    script = """if True:
      import irkit
      put = irkit.jit(irkit.parse('''
        func.func private @putchar(i32) -> i32
        func.func @put(%x: i32) {
          %0 = call @putchar(%x) : (i32) -> i32
          return
        }''')).put
      print("a", end="")
      put(ord("b"))
      print("c", end="")
      put(ord("d"))
    """
    environment = {**os.environ, "PYTHONUNBUFFERED": ""}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"abcd"
