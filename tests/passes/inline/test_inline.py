import irkit
from irkit.core import CallSiteLocation
from irkit.dialects import arith, func


def tower(height, calls, visibility="private"):
    """Each function calls the one below it `calls` times, and the lowest adds one."""
    lines = [
        f"func.func {visibility} @f0(%x0: i64) -> i64 {{",
        "%one = arith.constant 1 : i64",
        "%sum = arith.addi %x0, %one : i64",
        "return %sum : i64 }",
    ]
    for level in range(1, height + 1):
        lines.append(f"func.func {visibility * (level < height)} @f{level}(%x0: i64) -> i64 {{")
        lines += [f"%x{n + 1} = call @f{level - 1}(%x{n}) : (i64) -> i64" for n in range(calls)]
        lines.append(f"return %x{calls} : i64 }}")
    return irkit.parse("\n".join(lines))


def inlined(module, options=""):
    irkit.PassManager.parse(f"inline{options}").run(module)
    module.verify()
    return module


def count(module, kind=None):
    return len(list(module.walk(kind)))


def test_locations_name_the_call_sites():
    (addition,) = inlined(tower(2, 1)).walk(arith.AddI)
    outer = addition.location
    assert isinstance(outer, CallSiteLocation)
    lines = [each.line for each in (outer.callee.callee, outer.callee.caller, outer.caller)]
    assert lines == [3, 6, 9]


def test_a_long_chain_of_calls_keeps_its_locations_printable():
    module = inlined(tower(1500, 1))
    assert count(module, func.Func) == 1
    assert module.to_text(locations=True).count("callsite") < 100


def test_the_threshold_spares_a_function_that_is_called_once():
    assert count(inlined(tower(1, 2), "{threshold=2}"), func.Call) == 2
    assert count(inlined(tower(1, 2), "{threshold=3}"), func.Call) == 0
    assert count(inlined(tower(1, 1), "{threshold=0}"), func.Call) == 0
    assert count(inlined(tower(1, 1, "public"), "{threshold=0}"), func.Call) == 1


def test_growth_is_bounded_whatever_the_threshold():
    assert count(inlined(tower(60, 2))) < 2_000
    assert count(inlined(tower(60, 2), "{threshold=1000000000}")) < 25_000


def test_what_is_partly_inlined_still_runs():
    assert irkit.interpret(inlined(tower(10, 2))).f10(5) == 5 + 2**10


def test_a_function_with_an_unknown_op_stays():
    text = """
        func.func private @f() {
          "test.may_read_its_frame"() : () -> ()
          return
        }
        func.func @main() {
          call @f() : () -> ()
          return
        }"""
    assert count(inlined(irkit.parse(text, allow_unregistered=True)), func.Call) == 1


def test_an_unknown_op_gets_no_more_blocks_and_a_cyclic_call_survives():
    text = """
        func.func @same(%x: i32) -> i32 {
          return %x : i32
        }
        func.func @two_blocks() {
          cf.br ^next
        ^next:
          return
        }
        func.func @main() {
          "test.region"() ({
            func.call @two_blocks() : () -> ()
          }) : () -> ()
          return
        ^unreachable:
          %a = call @same(%b) : (i32) -> i32
          %b = call @same(%a) : (i32) -> i32
          return
        }"""
    module = inlined(irkit.parse(text, allow_unregistered=True))
    assert [call.callee.root for call in module.walk(func.Call)] == ["two_blocks", "same"]
