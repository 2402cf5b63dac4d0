// RUN: irkit opt %s -p loop-invariant-code-motion --check-each | filecheck %s

// CHECK-LABEL: @gets_a_preheader
// CHECK-NEXT: cf.cond_br %c, ^[[PREHEADER:.*]](%a : i8), ^done
// CHECK-NEXT: ^[[PREHEADER]](%[[START:.*]]: i8):
// CHECK-NEXT: %limit = memref.load
// CHECK-NEXT: %square = arith.muli
// CHECK-NEXT: cf.br ^loop(%[[START]] : i8)
// CHECK: ^latch:
// CHECK-NEXT: %step = memref.load
func.func @gets_a_preheader(%c: i1, %a: i8, %m: memref<i8>) -> i8 {
  cf.cond_br %c, ^loop(%a : i8), ^done(%a : i8)
^loop(%i: i8):
  %limit = memref.load %m[] : memref<i8>
  %more = arith.cmpi slt, %i, %limit : i8
  cf.cond_br %more, ^latch, ^done(%i : i8)
^latch:
  %step = memref.load %m[] : memref<i8>
  %square = arith.muli %a, %a : i8
  %sum = arith.addi %i, %square : i8
  %next = arith.addi %sum, %step : i8
  cf.br ^loop(%next : i8)
^done(%r: i8):
  return %r : i8
}

// The first test is known to pass, so the body runs.
// CHECK-LABEL: @llvm_loop
// CHECK: %x = llvm.load
// CHECK-NEXT: llvm.br ^loop
// CHECK: ^body:
// CHECK-NEXT: %next = llvm.add
llvm.func @llvm_loop(%p: !llvm.ptr) -> i8 {
  %zero = llvm.mlir.constant(0 : i8) : i8
  %nine = llvm.mlir.constant(9 : i8) : i8
  llvm.br ^loop(%zero : i8)
^loop(%i: i8):
  %more = llvm.icmp "slt" %i, %nine : i8
  llvm.cond_br %more, ^body, ^done
^body:
  %x = llvm.load %p : !llvm.ptr -> i8
  %next = llvm.add %i, %x : i8
  llvm.br ^loop(%next : i8)
^done:
  llvm.return %i : i8
}

// CHECK-LABEL: @two_entries
// CHECK: ^one:
// CHECK-NEXT: %square = arith.muli
func.func @two_entries(%c: i1, %a: i8) -> i8 {
  cf.cond_br %c, ^one, ^other
^one:
  %square = arith.muli %a, %a : i8
  cf.cond_br %c, ^done, ^other
^other:
  cf.br ^one
^done:
  return %square : i8
}
