// RUN: irkit opt %s -p loop-invariant-code-motion --check-each --allow-unregistered-dialect | filecheck %s

// CHECK-LABEL: @to_the_outermost_loop
// CHECK: %square = arith.muli
// CHECK-NEXT: %third = arith.divui
// CHECK-NEXT: scf.for %i
// CHECK-NEXT: %row = arith.addi
// CHECK-NEXT: scf.for %j
// CHECK-NEXT: scf.if
// CHECK-NEXT: %trap = arith.divui
func.func @to_the_outermost_loop(%a: i8, %n: i8, %c: i1, %m: memref<i8>) {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  scf.for %i = %c1 to %c3 step %c1 : i8 {
    scf.for %j = %c1 to %n step %c1 : i8 {
      %square = arith.muli %a, %a : i8
      scf.if %c {
        %third = arith.divui %square, %c3 : i8
        %row = arith.addi %third, %i : i8
        %trap = arith.divui %row, %a : i8
        memref.store %trap, %m[] : memref<i8>
      }
    }
  }
  return
}

// CHECK-LABEL: @loads
// CHECK: %sure = memref.load
// CHECK-NEXT: scf.for %i
// CHECK-NEXT: %written = memref.load
// CHECK-NEXT: scf.if
// CHECK-NEXT: %guarded = memref.load
// CHECK: scf.for %j
// CHECK-NEXT: %maybe = memref.load
// CHECK: scf.for %k
// CHECK-NEXT: "other.barrier"
// CHECK-NEXT: %fenced = memref.load
func.func @loads(%n: i8, %c: i1, %m: memref<i8>) {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %local = memref.alloca() : memref<i8>
  memref.store %n, %local[] : memref<i8>
  scf.for %i = %c1 to %c3 step %c1 : i8 {
    %sure = memref.load %m[] : memref<i8>
    %written = memref.load %local[] : memref<i8>
    scf.if %c {
      %guarded = memref.load %m[] : memref<i8>
      memref.store %guarded, %local[] : memref<i8>
    }
  }
  scf.for %j = %c1 to %n step %c1 : i8 {
    %maybe = memref.load %m[] : memref<i8>
  }
  scf.if %c {
    scf.for %k = %c1 to %c3 step %c1 : i8 {
      "other.barrier"() : () -> ()
      %fenced = memref.load %m[] : memref<i8>
    }
  }
  return
}

// CHECK-LABEL: @unknown_region
// CHECK: "other.region"
// CHECK-NEXT: %square = arith.muli
func.func @unknown_region(%a: i8) {
  scf.for %i = %a to %a step %a : i8 {
    "other.region"() ({
      %square = arith.muli %a, %a : i8
      "other.end"(%square) : (i8) -> ()
    }) : () -> ()
  }
  return
}
