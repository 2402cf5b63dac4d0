"""The interpreter's own work: undefined behaviour, poison, limits, and calls from Python."""

import numpy as np
import pytest

import irkit
from irkit.core import POISON, CannotEvaluate, UndefinedBehavior
from irkit.core.evaluation import Abort
from irkit.core.interpret.interpreter import OutOfSteps

# The line that is at fault ends in `// here`.
UNDEFINED = {
    "division by zero": "%0 = arith.remui %x, %zero : i32 // here",
    "out of bounds": """
        %m = memref.alloca() : memref<2xi32>
        %two = arith.constant 2 : index
        memref.store %x, %m[%two] : memref<2xi32> // here""",
    "use after free": """
        %m = memref.alloc() : memref<i32>
        memref.dealloc %m : memref<i32>
        memref.store %x, %m[] : memref<i32> // here""",
    "double free": """
        %m = memref.alloc() : memref<i32>
        memref.dealloc %m : memref<i32>
        memref.dealloc %m : memref<i32> // here""",
    "after its function returned": """
        %m = call @dangling() : () -> memref<i32>
        memref.store %x, %m[] : memref<i32> // here""",
    "not the start of a heap allocation": """
        %m = memref.alloca() : memref<i32>
        memref.dealloc %m : memref<i32> // here""",
    "write to constant memory": """
        %m = memref.get_global @fixed : memref<i32>
        memref.store %x, %m[] : memref<i32> // here""",
    "null pointer": """
        %null = llvm.mlir.zero : !llvm.ptr
        llvm.store %x, %null : i32, !llvm.ptr // here""",
    "a poison value decides": """
        %poison = ub.poison : i1
        scf.if %poison { // here
          vector.print %x : i32
        }""",
    "poison": """
        %poison = ub.poison : i1
        cf.cond_br %poison, ^end, ^end // here
      ^end:""",
}


def program(text, **options):
    return irkit.interpret(irkit.parse(text, allow_unregistered=True), **options)


@pytest.mark.parametrize("words", UNDEFINED)
def test_undefined_behaviour_is_reported_at_its_line(words):
    text = f"""memref.global constant @fixed : memref<i32> = dense<1>
        func.func @dangling() -> memref<i32> {{
          %m = memref.alloca() : memref<i32>
          return %m : memref<i32>
        }}
        func.func @f(%x: i32) {{
          %zero = arith.constant 0 : i32
          {UNDEFINED[words]}
          return
        }}"""
    with pytest.raises(UndefinedBehavior, match=words) as caught:
        program(text).f(1)
    line = text[: text.index("// here")].count("\n") + 1
    assert str(caught.value).startswith(f"<string>:{line}:")
    assert not isinstance(caught.value, Abort)


@pytest.mark.parametrize(
    "body", ['cf.assert %c, "no"', "llvm.intr.trap", "call @abort() : () -> ()"]
)
def test_an_end_on_purpose_is_an_abort(body):
    with pytest.raises(Abort):
        program(f"func.func private @abort() func.func @f(%c: i1) {{ {body} return }}").f(False)


def test_an_error_shows_the_calls_that_led_to_it_and_the_program_runs_again():
    functions = program("""func.func @divide(%x: i32, %y: i32) -> i32 {
          %0 = arith.divsi %x, %y : i32
          return %0 : i32
        }
        func.func @f(%y: i32) -> i32 {
          %0 = call @divide(%y, %y) : (i32, i32) -> i32
          return %0 : i32
        }""")
    with pytest.raises(UndefinedBehavior, match=r"(?s):2:11: error.*:6:11: note: called from here"):
        functions.f(0)
    assert functions.f(3) == 1


def test_poison_goes_through_memory_and_stops_at_a_select():
    text = """func.func @f(%x: i8, %c: i1) -> i8 {
      %sum = arith.addi %x, %x overflow<nsw> : i8
      %m = memref.alloca() : memref<i8>
      memref.store %sum, %m[] : memref<i8>
      %loaded = memref.load %m[] : memref<i8>
      %0 = arith.select %c, %loaded, %x : i8
      return %0 : i8
    }"""
    assert (program(text).f(50, True), program(text).f(100, False)) == (100, 100)
    assert program(text, allow_poison=True).f(100, True) is POISON
    with pytest.raises(UndefinedBehavior, match="@f returns poison"):
        program(text).f(100, True)


def test_undef_and_frozen_poison_are_zero():
    functions = program("""func.func @f() -> (i8, i8) {
      %undef = llvm.mlir.undef : i8
      %poison = llvm.mlir.poison : i8
      %frozen = llvm.freeze %poison : i8
      return %undef, %frozen : i8, i8
    }""")
    assert functions.f() == (0, 0)


COUNT_DOWN = """func.func @f(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %done = arith.cmpi eq, %n, %zero : i32
  cf.cond_br %done, ^end(%zero : i32), ^more
^more:
  %less = arith.subi %n, %one : i32
  %rest = call @f(%less) : (i32) -> i32
  %count = arith.addi %rest, %one : i32
  cf.br ^end(%count : i32)
^end(%result: i32):
  return %result : i32
}"""


def test_calls_nest_beyond_the_recursion_limit():
    assert program(COUNT_DOWN).f(10_000) == 10_000


def test_the_steps_are_counted_for_each_call():
    function = program(COUNT_DOWN, max_steps=100).f
    assert [function(5) for _ in range(10)] == [5] * 10
    with pytest.raises(OutOfSteps, match="more than 100 ops"):
        function(50)


def test_globals_last_between_calls_but_not_between_programs():
    text = """memref.global @total : memref<i32> = dense<10>
    func.func @add(%x: i32) -> i32 {
      %total = memref.get_global @total : memref<i32>
      %old = memref.atomic_rmw addi %x, %total[] : (i32, memref<i32>) -> i32
      return %old : i32
    }"""
    first = program(text)
    assert [first.add(1), first.add(2), first.add(0), program(text).add(0)] == [10, 11, 13, 10]


def test_externals_output_and_arrays():
    text = """func.func private @next(i8) -> i8
    func.func @f(%m: memref<i8>) {
      %old = memref.load %m[] : memref<i8>
      %new = call @next(%old) : (i8) -> i8
      memref.store %new, %m[] : memref<i8>
      vector.print %new : i8
      return
    }"""
    array, written = np.array(127, np.int8), []
    program(text, externals={"next": lambda x: x + 1}, write=written.append).f(array)
    assert (array, "".join(written)) == (-128, "-128\n")
    with pytest.raises(CannotEvaluate, match="@next is only declared"):
        program(text).f(array)


def test_an_op_without_meaning_is_an_error_only_where_it_runs():
    functions = program('func.func @f(%c: i1) { scf.if %c { "other.op"() : () -> () } return }')
    assert functions.f(False) is None
    with pytest.raises(CannotEvaluate, match=r"1:36: error: 'other.op' op has no `evaluate`"):
        functions.f(True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "@f takes 1 argument, not 0"),
        ((1.5,), "argument 1 of @f: expected an integer for i32"),
        ((1 << 32,), "does not fit in i32"),
    ],
)
def test_wrong_arguments(arguments, words):
    with pytest.raises(irkit.IRError, match=words):
        program(COUNT_DOWN).f(*arguments)


def test_the_program_is_a_copy():
    module = irkit.parse(COUNT_DOWN)
    functions = irkit.interpret(module)
    module.lookup("f").erase()
    assert functions["f"](3) == 3
    with pytest.raises(irkit.IRError, match="defines no function @g"):
        functions.g(3)
