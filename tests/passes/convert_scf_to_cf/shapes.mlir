// RUN: irkit opt %s -p convert-scf-to-cf --check-each | filecheck %s

// A step of one cannot wrap, so the loop has the form that LLVM knows best.
// CHECK-LABEL: @unit_step
// CHECK: cf.br ^[[HEADER:.*]](%c0, %a : i8, i8)
// CHECK: ^[[HEADER]](%i: i8, %x: i8):
// CHECK-NEXT: %[[MORE:.*]] = arith.cmpi slt, %i, %n
// CHECK-NEXT: cf.cond_br %[[MORE]], ^{{.*}}, ^[[END:.*]](%x : i8)
// CHECK: %[[NEXT:.*]] = arith.addi %i, %c1 overflow<nsw>
// CHECK-NEXT: cf.br ^[[HEADER]](%[[NEXT]], %y : i8, i8)
// CHECK: ^[[END]](%r: i8):
func.func @unit_step(%a: i8, %n: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> i8 : i8 {
    %y = arith.xori %x, %i : i8
    scf.yield %y : i8
  }
  return %r : i8
}

// CHECK-LABEL: @any_step
// CHECK: arith.cmpi ult, %a, %n
// CHECK: %[[LEFT:.*]] = arith.subi %n, %i
// CHECK-NEXT: arith.cmpi ugt, %[[LEFT]], %step
func.func @any_step(%a: i8, %n: i8, %step: i8) -> i8 {
  %r = scf.for unsigned %i = %a to %n step %step iter_args(%x = %a) -> i8 : i8 {
    %y = arith.xori %x, %i : i8
    scf.yield %y : i8
  }
  return %r : i8
}

// The function's own slot stays in the entry block. Each trip still gets a fresh one.
// CHECK-LABEL: @allocations
// CHECK-NEXT: %late = memref.alloca()
// CHECK: cf.cond_br
// CHECK: %fresh = memref.alloca()
func.func @allocations(%a: i8, %m: memref<i8>) -> i8 {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %last = scf.for %i = %c1 to %c3 step %c1 iter_args(%previous = %m) -> memref<i8> : i8 {
    %fresh = memref.alloca() : memref<i8>
    memref.store %i, %fresh[] : memref<i8>
    %before = memref.load %previous[] : memref<i8>
    memref.store %before, %m[] : memref<i8>
    scf.yield %fresh : memref<i8>
  }
  %late = memref.alloca() : memref<i8>
  memref.copy %last, %late : memref<i8> to memref<i8>
  %r = memref.load %late[] : memref<i8>
  return %r : i8
}
