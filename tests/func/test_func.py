import irkit

PROGRAM = """
func.func private @declared(i32 {test.flag}, f32) -> (i32 {test.count = 2 : i64}, f32)
func.func nested @"two words"() attributes {no_inline, test.note = "kept"} {
  return
}
func.func private @higher(%f: (i32) -> i32) -> ((i32) -> i32) {
  return %f : (i32) -> i32
}
func.func @twice(%x: i32 {test.flag}) -> i32 {
  %sum = arith.addi %x, %x : i32
  return {test.note} %sum : i32
}
func.func @main(%x: i32) -> i32 {
  call @"two words"() {no_inline} : () -> ()
  %f = constant {test.note} @twice : (i32) -> i32
  %g = call @higher(%f) {arg_attrs = [{test.flag}]} : ((i32) -> i32) -> ((i32) -> i32)
  %y = call_indirect %g(%x) {test.note} : (i32) -> i32
  %z = call_indirect %f(%y) : (i32) -> i32
  return %z : i32
}
"""


def test_text_agrees_with_mlir(assert_mlir_round_trip):
    assert_mlir_round_trip(PROGRAM, allow_unregistered=True)


def test_functions_are_values():
    assert irkit.interpret(irkit.parse(PROGRAM)).main(5) == 20


def test_a_call_of_a_constant_becomes_direct(mlir_opt):
    module = irkit.parse(PROGRAM)
    irkit.PassManager.parse("canonicalize").run(module)
    assert "call @twice(%y)" in str(module)
    expected = mlir_opt(PROGRAM, "--canonicalize", "--allow-unregistered-dialect")
    assert module.is_equivalent(irkit.parse(expected))
