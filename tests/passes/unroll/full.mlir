// RUN: irkit opt %s -p unroll,canonicalize --check-each | filecheck %s
// RUN: irkit opt %s -p convert-scf-to-cf,unroll,canonicalize --check-each | filecheck %s
// RUN: irkit opt %s -p 'unroll{max-size=4}' | filecheck %s --check-prefix=KEPT
// RUN: irkit opt %s -p 'unroll{max-trips=2}' | filecheck %s --check-prefix=KEPT

// CHECK-LABEL: @counted
// CHECK-NOT: {{scf|cf}}.
// CHECK-COUNT-3: arith.muli
// CHECK-NEXT: return
// KEPT-LABEL: @counted
// KEPT: scf.for
func.func @counted(%a: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c9 = arith.constant 9 : i32
  %r = scf.for %i = %c1 to %c9 step %c3 iter_args(%x = %a) -> i32 : i32 {
    %y = arith.muli %x, %x : i32
    scf.yield %y : i32
  }
  return %r : i32
}

// CHECK-LABEL: @halving
// CHECK-NOT: {{scf|cf}}.
// CHECK-COUNT-4: memref.store
// CHECK-NEXT: return
// KEPT-LABEL: @halving
// KEPT: scf.while
func.func @halving(%a: i32, %m: memref<9xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %end = scf.while (%step = %c8) : (index) -> index {
    %more = arith.cmpi sgt, %step, %c0 : index
    scf.condition(%more) %step : index
  } do {
  ^bb0(%step: index):
    memref.store %a, %m[%step] : memref<9xi32>
    %half = arith.shrui %step, %c1 : index
    scf.yield %half : index
  }
  return
}

// The inner bound is only known once the outer loop is unrolled.
// CHECK-LABEL: @triangular
// CHECK-NOT: {{scf|cf}}.
// CHECK-COUNT-6: memref.store
// CHECK-NEXT: return
func.func @triangular(%a: i32, %m: memref<4x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c0 to %i step %c1 {
      memref.store %a, %m[%i, %j] : memref<4x4xi32>
    }
  }
  return
}

// CHECK-LABEL: @reduction
// CHECK-NOT: {{scf|cf}}.
// CHECK-COUNT-4: arith.muli
// CHECK-NEXT: return
func.func @reduction(%a: i32, %b: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c2) step (%c1, %c1) init (%a) -> i32 {
    scf.reduce(%b : i32) {
    ^bb0(%x: i32, %y: i32):
      %z = arith.muli %x, %y : i32
      scf.reduce.return %z : i32
    }
  }
  return %r : i32
}

// An early exit stays in each copy.
// CHECK-LABEL: @search
// CHECK-COUNT-3: llvm.icmp "eq"
// CHECK-NOT: llvm.icmp
llvm.func @search(%wanted: i8) -> i8 {
  %one = llvm.mlir.constant(1 : i8) : i8
  %four = llvm.mlir.constant(4 : i8) : i8
  llvm.br ^loop(%one : i8)
^loop(%i: i8):
  %square = llvm.mul %i, %i : i8
  %found = llvm.icmp "eq" %square, %wanted : i8
  llvm.cond_br %found, ^done, ^latch
^latch:
  %next = llvm.add %i, %one : i8
  %more = llvm.icmp "slt" %next, %four : i8
  llvm.cond_br %more, ^loop(%next : i8), ^missing
^missing:
  llvm.return %wanted : i8
^done:
  llvm.return %i : i8
}
