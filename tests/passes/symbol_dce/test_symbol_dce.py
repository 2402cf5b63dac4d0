import irkit
from irkit.core import symbol_name

PROGRAM = """
func.func private @dead_ping() {
  call @dead_pong() : () -> ()
  return
}
func.func private @dead_pong() {
  call @dead_ping() : () -> ()
  return
}
func.func private @dead_declaration()
func.func private @called()
func.func private @in_an_attribute()
memref.global "private" @dead_global : memref<i32>
memref.global "private" @read_global : memref<i32>
module @inner attributes {sym_visibility = "private"} {
  func.func nested @named_from_outside()
  func.func nested @dead_nested()
  func.func private @called()
}
module @dead_module attributes {sym_visibility = "private"} {
  func.func @dead_with_it() {
    return
  }
}
func.func @main() {
  call @called() : () -> ()
  %0 = memref.get_global @read_global : memref<i32>
  "test.use"() {names = [{deep = @in_an_attribute}, @inner::@named_from_outside]} : () -> ()
  return
}
"""


def symbols(module):
    return list(filter(None, map(symbol_name, module.walk())))


def test_what_stays_is_what_mlir_keeps(mlir_opt):
    module = irkit.parse(PROGRAM, allow_unregistered=True)
    irkit.PassManager.parse("symbol-dce").run(module)
    module.verify()
    theirs = mlir_opt(PROGRAM, "--symbol-dce", "--allow-unregistered-dialect")
    assert symbols(module) == symbols(irkit.parse(theirs, allow_unregistered=True))
    assert not [name for name in symbols(module) if name.startswith("dead")]


def test_a_nested_symbol_may_be_used_from_outside_the_op_that_the_pass_sees():
    module = irkit.parse(PROGRAM, allow_unregistered=True)
    irkit.PassManager.parse("symbol-dce").run(module.lookup("inner"))
    assert symbols(module.lookup("inner")) == ["inner", "named_from_outside", "dead_nested"]


def test_llvm_linkage_says_what_is_private():
    module = irkit.parse("""
        llvm.mlir.global internal constant @unused(1 : i32) : i32
        llvm.mlir.global external constant @exported(1 : i32) : i32
        llvm.func internal @uncalled() {
          llvm.return
        }""")
    irkit.PassManager.parse("symbol-dce").run(module)
    assert symbols(module) == ["exported"]
