// RUN: irkit opt %s -p canonicalize --check-each | filecheck %s

// CHECK-LABEL: @constant_branches
// CHECK-NEXT: return %b
func.func @constant_branches(%a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  %seven = arith.constant 7 : i32
  cf.assert %true, "never"
  cf.cond_br %true, ^switch, ^done(%a : i32)
^switch:
  cf.switch %seven : i32, [default: ^done(%a : i32), 7: ^done(%b : i32)]
^done(%result: i32):
  return %result : i32
}

// CHECK-LABEL: @one_target
// CHECK-NEXT: %[[CHOSEN:.*]] = arith.select %c, %a, %b
// CHECK-NEXT: return %[[CHOSEN]]
func.func @one_target(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^through, ^done(%b : i32)
^through:
  cf.br ^done(%a : i32)
^done(%result: i32):
  return %result : i32
}

// CHECK-LABEL: @tested_twice
// CHECK: cf.cond_br %c
// CHECK-NOT: cf.cond_br
// CHECK-NOT: arith.muli
func.func @tested_twice(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^again, ^plain
^again:
  cf.cond_br %c, ^sum, ^product
^sum:
  %sum = arith.addi %a, %a : i32
  return %sum : i32
^product:
  %product = arith.muli %a, %a : i32
  return %product : i32
^plain:
  return %a : i32
}

// CHECK-LABEL: @switched_twice
// CHECK: %[[NINE:.*]] = arith.constant 9
// CHECK: cf.switch %flag : i32, [default: ^again, 3: ^three]
// CHECK: cf.switch %flag : i32, [default: ^plain, 4: ^four]
// CHECK: return %[[NINE]]
func.func @switched_twice(%flag: i32, %a: i32) -> i32 {
  cf.switch %flag : i32, [default: ^again, 3: ^three]
^again:
  cf.switch %flag : i32, [default: ^plain, 3: ^four, 4: ^four, 5: ^plain]
^three:
  %square = arith.muli %flag, %flag : i32
  return %square : i32
^four:
  return %a : i32
^plain:
  return %flag : i32
}

// CHECK-LABEL: @llvm_branches
// CHECK-NEXT: %[[CHOSEN:.*]] = llvm.select %c, %a, %b
// CHECK-NEXT: llvm.return %[[CHOSEN]]
llvm.func @llvm_branches(%c: i1, %a: i32, %b: i32) -> i32 {
  %false = llvm.mlir.constant(false) : i1
  llvm.cond_br %false, ^done(%a : i32), ^choose
^choose:
  llvm.cond_br %c, ^done(%a : i32), ^done(%b : i32)
^done(%result: i32):
  llvm.return %result : i32
}
