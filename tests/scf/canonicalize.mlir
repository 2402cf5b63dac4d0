// RUN: irkit opt %s -p canonicalize --check-each | filecheck %s

// CHECK-LABEL: @constant_choices
// CHECK-NEXT: %[[PRODUCT:.*]] = arith.muli %a, %a
// CHECK-NEXT: return %[[PRODUCT]]
func.func @constant_choices(%a: i32) -> i32 {
  %false = arith.constant false
  %two = arith.constant 2 : index
  %0 = scf.if %false -> i32 {
    scf.yield %a : i32
  } else {
    %1 = scf.index_switch %two -> i32 case 2 {
      %2 = arith.muli %a, %a : i32
      scf.yield %2 : i32
    } default {
      scf.yield %a : i32
    }
    scf.yield %1 : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @short_loops
// CHECK-NOT: scf.
// CHECK: %[[PRODUCT:.*]] = arith.muli %a
// CHECK-NEXT: return %a, %[[PRODUCT]], %a
func.func @short_loops(%a: i8, %n: i8) -> (i8, i8, i8) {
  %c3 = arith.constant 3 : i8
  %c200 = arith.constant 200 : i8
  %none = scf.for %i = %c3 to %c200 step %c3 iter_args(%x = %a) -> i8 : i8 {
    %0 = arith.muli %x, %i : i8
    scf.yield %0 : i8
  }
  %once = scf.for unsigned %i = %c3 to %c200 step %c200 iter_args(%x = %a) -> i8 : i8 {
    %0 = arith.muli %x, %i : i8
    scf.yield %0 : i8
  }
  %empty = scf.for %i = %n to %n step %c3 iter_args(%x = %a) -> i8 : i8 {
    %0 = arith.muli %x, %i : i8
    scf.yield %0 : i8
  }
  return %none, %once, %empty : i8, i8, i8
}

// Unchanged, a twin and unused go. A value that is set only if there is a trip stays.
// CHECK-LABEL: @carried_values
// CHECK: %[[R:.*]]:2 = scf.for {{.*}} iter_args(%sum = %a, %last = %a)
// CHECK: return %a, %[[R]]#0, %[[R]]#0, %[[R]]#1
func.func @carried_values(%a: i8, %b: i8, %n: i8) -> (i8, i8, i8, i8) {
  %c1 = arith.constant 1 : i8
  %r:5 = scf.for %i = %c1 to %n step %c1
      iter_args(%same = %a, %sum = %a, %twin = %a, %unused = %b, %last = %a) -> (i8, i8, i8, i8, i8) : i8 {
    %0 = arith.addi %twin, %same : i8
    scf.yield %same, %0, %0, %i, %b : i8, i8, i8, i8, i8
  }
  return %r#0, %r#1, %r#2, %r#4 : i8, i8, i8, i8
}

// CHECK-LABEL: @set_in_a_sure_trip
// CHECK-NEXT: return %b
func.func @set_in_a_sure_trip(%a: i8, %b: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c9 = arith.constant 9 : i8
  %r = scf.for %i = %c1 to %c9 step %c1 iter_args(%x = %a) -> i8 : i8 {
    scf.yield %b : i8
  }
  return %r : i8
}

// CHECK-LABEL: @results_from_outside
// CHECK: %[[CHOSEN:.*]] = arith.select %c, %a, %b
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT: memref.store
// CHECK-NEXT: }
// CHECK-NEXT: return %[[CHOSEN]], %a, %c
func.func @results_from_outside(%c: i1, %a: i32, %b: i32, %m: memref<i32>) -> (i32, i32, i1) {
  %false = arith.constant false
  %r:3 = scf.if %c -> (i32, i32, i1) {
    memref.store %a, %m[] : memref<i32>
    scf.yield %a, %a, %c : i32, i32, i1
  } else {
    scf.yield %b, %a, %false : i32, i32, i1
  }
  return %r#0, %r#1, %r#2 : i32, i32, i1
}

// CHECK-LABEL: @neighbours
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT: %[[LOADED:.*]] = memref.load
// CHECK-NEXT: memref.store %[[LOADED]], %n
// CHECK-NEXT: } else {
// CHECK-NEXT: memref.store %a, %m
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @neighbours(%c: i1, %a: i32, %m: memref<i32>, %n: memref<i32>) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = scf.if %c -> i32 {
    %0 = memref.load %m[] : memref<i32>
    scf.yield %0 : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %not {
    memref.store %r, %m[] : memref<i32>
  }
  scf.if %c {
    memref.store %r, %n[] : memref<i32>
  }
  return
}

// The inner condition is poison for a large shift, which the outer one rules out.
// CHECK-LABEL: @nested
// CHECK: %[[BOTH:.*]] = arith.select %small, %odd, %{{.*}} : i1
// CHECK-NEXT: scf.if %[[BOTH]] {
// CHECK-NEXT: memref.store
func.func @nested(%a: i32, %shift: i32, %m: memref<i32>) {
  %c32 = arith.constant 32 : i32
  %small = arith.cmpi ult, %shift, %c32 : i32
  %shifted = arith.shrui %a, %shift : i32
  %odd = arith.trunci %shifted : i32 to i1
  scf.if %small {
    scf.if %odd {
      memref.store %a, %m[] : memref<i32>
    }
  }
  return
}

// CHECK-LABEL: @while_knows_its_test
// CHECK: %[[R:.*]] = scf.while (%i = %a) : (i8) -> i8
// CHECK: } do {
// CHECK-NOT: arith.cmpi
// CHECK-NOT: arith.select
// CHECK: return %[[R]], %b
func.func @while_knows_its_test(%a: i8, %b: i8) -> (i8, i8) {
  %c1 = arith.constant 1 : i8
  %r:3 = scf.while (%i = %a, %limit = %b) : (i8, i8) -> (i8, i8, i1) {
    %more = arith.cmpi slt, %i, %limit : i8
    scf.condition(%more) %i, %limit, %more : i8, i8, i1
  } do {
  ^bb0(%j: i8, %end: i8, %was_more: i1):
    %again = arith.cmpi slt, %j, %end : i8
    %both = arith.andi %again, %was_more : i1
    %step = arith.select %both, %c1, %j : i8
    %next = arith.addi %j, %step : i8
    scf.yield %next, %end : i8, i8
  }
  return %r#0, %r#1 : i8, i8
}

// Only a loop that must end can go. The second never ends if %b is 127.
// CHECK-LABEL: @unused_whiles
// CHECK-NOT: arith.cmpi slt
// CHECK: arith.cmpi sle
func.func @unused_whiles(%a: i8, %b: i8) {
  %c1 = arith.constant 1 : i8
  %0 = scf.while (%i = %a) : (i8) -> i8 {
    %more = arith.cmpi slt, %i, %b : i8
    scf.condition(%more) %i : i8
  } do {
  ^bb0(%j: i8):
    %next = arith.addi %j, %c1 : i8
    scf.yield %next : i8
  }
  %1 = scf.while (%i = %a) : (i8) -> i8 {
    %more = arith.cmpi sle, %i, %b : i8
    scf.condition(%more) %i : i8
  } do {
  ^bb0(%j: i8):
    %next = arith.addi %j, %c1 : i8
    scf.yield %next : i8
  }
  return
}

// CHECK-LABEL: @execute_regions
// CHECK-NEXT: arith.select %c, %a, %b
// CHECK-NEXT: scf.execute_region -> i32 no_inline
func.func @execute_regions(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = scf.execute_region -> i32 {
    cf.cond_br %c, ^one, ^other
  ^one:
    scf.yield %a : i32
  ^other:
    %1 = scf.execute_region -> i32 {
      scf.yield %b : i32
    }
    scf.yield %1 : i32
  }
  %2 = scf.execute_region -> i32 no_inline {
    %3 = arith.muli %0, %0 : i32
    scf.yield %3 : i32
  }
  return %2 : i32
}

// CHECK-LABEL: @parallel_dimensions
// CHECK: scf.parallel (%j) = (%c0) to (%c4) step (%c1)
// CHECK-NEXT: memref.store %a, %m[%c1, %j]
// CHECK-NOT: scf.parallel
func.func @parallel_dimensions(%a: i32, %m: memref<4x4xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i, %j) = (%c1, %c0) to (%c4, %c4) step (%c4, %c1) {
    memref.store %a, %m[%i, %j] : memref<4x4xi32>
  }
  scf.parallel (%i, %j) = (%c0, %c4) to (%n, %c1) step (%c1, %c1) {
    memref.store %a, %m[%i, %j] : memref<4x4xi32>
  }
  return
}
