"""Every op, and the intrinsics that they become, read and written as MLIR does."""

import irkit
from irkit.dialects import vector

EVERY_OP = """
func.func @f(%x: f32, %i: index, %v: vector<4xf32>, %w: vector<1xf32>, %m: memref<?x8xf32>,
             %k: vector<4xi1>, %n: vector<4xi32>, %whole: memref<2xvector<4xf32>>) {
  %0 = vector.broadcast %x : f32 to vector<4xf32>
  %1 = vector.broadcast %w {a} : vector<1xf32> to vector<4xf32>
  %2 = vector.extract %v[1] : f32 from vector<4xf32>
  %3 = vector.extract %v[-1] : f32 from vector<4xf32>
  %4 = vector.extract %v[%i] {a} : f32 from vector<4xf32>
  %5 = vector.extract %v[] : vector<4xf32> from vector<4xf32>
  %6 = vector.insert %x, %v[1] : f32 into vector<4xf32>
  %7 = vector.insert %x, %v[%i] {a} : f32 into vector<4xf32>
  %8 = vector.insert %v, %v[] : vector<4xf32> into vector<4xf32>
  %9 = vector.from_elements %x, %x {a} : vector<2xf32>
  %10:4 = vector.to_elements %v {a} : vector<4xf32>
  %11 = vector.shuffle %v, %w [0, 4, -1] {a} : vector<4xf32>, vector<1xf32>
  %12 = vector.step {a} : vector<4xindex>
  %13 = vector.bitcast %v {a} : vector<4xf32> to vector<2xi64>
  %14 = vector.fma %v, %v, %v {a} : vector<4xf32>
  %15 = vector.reduction <add>, %v : vector<4xf32> into f32
  %16 = vector.reduction <maxnumf>, %v, %x fastmath<reassoc,nnan> {a} : vector<4xf32> into f32
  %17 = vector.create_mask %i {a} : vector<4xi1>
  %18 = vector.constant_mask [2] {a} : vector<4xi1>
  %19 = vector.mask %k {
    vector.reduction <and>, %n {b} : vector<4xi32> into i32
  } {a} : vector<4xi1> -> i32
  %20 = vector.load %m[%i, %i] {alignment = 16, nontemporal = true}
    : memref<?x8xf32>, vector<4xf32>
  %21 = vector.load %whole[%i] : memref<2xvector<4xf32>>, vector<4xf32>
  vector.store %v, %m[%i, %i] : memref<?x8xf32>, vector<4xf32>
  %22 = vector.maskedload %m[%i, %i], %k, %v {alignment = 16}
    : memref<?x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i, %i], %k, %v : memref<?x8xf32>, vector<4xi1>, vector<4xf32>
  %23 = vector.gather %m[%i, %i][%n], %k, %v
    : memref<?x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i, %i][%n], %k, %v {alignment = 8}
    : memref<?x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  vector.print %v : vector<4xf32>
  vector.print %x : f32 punctuation <comma> {a}
  vector.print str "two\\nlines"
  vector.print punctuation <open>
  vector.print
  %24 = vector.step : vector<2xindex>
  return
}
"""

INTEGER_KINDS = ["add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"]
FLOAT_KINDS = ["add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"]


def every_reduction():
    typed = [(kind, "i32") for kind in INTEGER_KINDS] + [(kind, "f32") for kind in FLOAT_KINDS]
    lines = [
        f"%{kind}_{type} = vector.reduction <{kind}>, %{type} fastmath<reassoc>"
        f" : vector<4x{type}> into {type}"
        for kind, type in typed
    ]
    head = "func.func @reductions(%i32: vector<4xi32>, %f32: vector<4xf32>) {"
    return "\n".join([head, *lines, "return }"])


def test_every_op_goes_through_mlir(assert_mlir_round_trip):
    used = {op.name for op in irkit.parse(EVERY_OP).walk()}
    assert used >= {cls.name for cls in vector.vector.ops.values()}
    assert_mlir_round_trip(EVERY_OP + every_reduction())


def test_lowered_ops_go_through_mlir(assert_mlir_round_trip):
    module = irkit.parse(EVERY_OP + every_reduction())
    irkit.PassManager.parse("convert-vector-to-llvm").run(module)
    assert not [op for op in module.walk() if op.dialect is vector.vector]
    irkit.PassManager.parse("convert-to-llvm").run(module)
    assert_mlir_round_trip(str(module))


def test_step_intrinsic(assert_mlir_round_trip, engines):
    text = """
    llvm.func @f() -> i32 {
      %steps = llvm.intr.stepvector : vector<5xi32>
      %sum = "llvm.intr.vector.reduce.add"(%steps) : (vector<5xi32>) -> i32
      llvm.return %sum : i32
    }"""
    assert_mlir_round_trip(text)
    assert [functions.f() for functions in engines(text)] == [10] * 3
