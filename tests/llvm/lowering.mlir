// RUN: irkit opt %s -p convert-to-llvm | filecheck %s
// RUN: irkit opt %s -p convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts | filecheck %s
// RUN: irkit opt %s -p 'func.func(convert-cf-to-llvm),convert-func-to-llvm,reconcile-unrealized-casts' | filecheck %s

// CHECK-NOT: unrealized_conversion_cast
// CHECK: llvm.func @abort.1() attributes {irkit.link_name = "abort"}
// CHECK: llvm.func internal @irkit.assert(
// CHECK: llvm.call @abort.1()
// CHECK: llvm.mlir.global private unnamed_addr constant @{{.*}}("it \22holds\22\00")
// CHECK-NOT: llvm.mlir.global
// CHECK: llvm.func @abort(i64)
func.func private @abort(index)

// CHECK-LABEL: llvm.func @types(
// CHECK-SAME: %a: i64, %b: i8 {llvm.zeroext}, %c: i8, %d: vector<2xi64>, %e: !llvm.ptr) -> !llvm.struct<(i64, i8)>
// CHECK: llvm.insertvalue %b, %{{.*}}[1]
func.func @types(%a: index, %b: ui8, %c: f8E4M3FN, %d: vector<2xindex>, %e: () -> ()) -> (index, ui8) {
  return %a, %b : index, ui8
}

// CHECK-LABEL: llvm.func @calls(
// CHECK: %f = llvm.mlir.addressof @swap
// CHECK: %[[PAIR:.*]] = llvm.call %f(%a, %a) : !llvm.ptr, (i64, i64) -> !llvm.struct<(i64, i64)>
// CHECK: llvm.extractvalue %[[PAIR]][1]
func.func @calls(%a: index) -> index {
  %f = func.constant @swap : (index, index) -> (index, index)
  %0:2 = func.call_indirect %f(%a, %a) : (index, index) -> (index, index)
  return %0#1 : index
}

// CHECK-LABEL: llvm.func weak @swap(
// CHECK-SAME: attributes {note = 1 : i64, passthrough = ["cold"]}
func.func @swap(%a: index, %b: index) -> (index, index) attributes {llvm.linkage = #llvm.linkage<weak>, passthrough = ["cold"], note = 1} {
  return %b, %a : index, index
}

// CHECK-LABEL: llvm.func @branches(
// CHECK: llvm.call @irkit.assert(%c,
// CHECK: llvm.cond_br %c, ^choose, ^done(%a : i64)
// CHECK: llvm.switch %flag : i8, ^done(%a : i64) [3: ^choose]
// CHECK: ^done(%r: i64):
// CHECK-NOT: unrealized_conversion_cast
func.func @branches(%c: i1, %a: index, %flag: i8) -> index {
  cf.assert %c, "it \"holds\""
  cf.assert %c, "it \"holds\""
  cf.cond_br %c, ^choose, ^done(%a : index)
^choose:
  cf.switch %flag : i8, [default: ^done(%a : index), 3: ^choose]
^done(%r: index):
  return %r : index
}
