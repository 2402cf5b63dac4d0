// RUN: irkit opt %s -p reduce-strength | filecheck %s

// CHECK-LABEL: @products
// CHECK-NOT: arith.muli
// CHECK: %a = arith.shli %x
// CHECK: %b = arith.addi %{{.*}}, %x
// CHECK: %c = arith.subi %{{.*}}, %x
// CHECK: %d = arith.muli %x, %eleven
func.func @products(%x: i32) -> (i32, i32, i32, i32) {
  %eight = arith.constant 8 : i32
  %nine = arith.constant 9 : i32
  %seven = arith.constant 7 : i32
  %eleven = arith.constant 11 : i32
  %a = arith.muli %eight, %x : i32
  %b = arith.muli %x, %nine : i32
  %c = arith.muli %x, %seven : i32
  %d = arith.muli %x, %eleven : i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: @each_dialect_gets_its_own_ops
// CHECK: index.constant 2
// CHECK-NEXT: %a = index.shru %x
// CHECK: llvm.mlir.constant(dense<3> : vector<2xi8>)
// CHECK-NEXT: %b = llvm.and %y
func.func @each_dialect_gets_its_own_ops(%x: index, %y: vector<2xi8>) -> (index, vector<2xi8>) {
  %four = index.constant 4
  %fours = llvm.mlir.constant(dense<4> : vector<2xi8>) : vector<2xi8>
  %a = index.divu %x, %four
  %b = llvm.urem %y, %fours : vector<2xi8>
  return %a, %b : index, vector<2xi8>
}
