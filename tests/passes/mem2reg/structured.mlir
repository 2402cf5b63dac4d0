// RUN: irkit opt %s -p mem2reg --allow-unregistered-dialect | filecheck %s

// CHECK-LABEL: func @conditional_store
// CHECK-NEXT: %slot = scf.if %c -> (i32) {
// CHECK-NEXT:   scf.yield %y : i32
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %x : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %slot
func.func @conditional_store(%c: i1, %x: i32, %y: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  scf.if %c {
    memref.store %y, %slot[] : memref<i32>
  }
  %0 = memref.load %slot[] : memref<i32>
  return %0 : i32
}

// Only the sum is carried: the temporary is written before it is read.
// CHECK-LABEL: func @sum
// CHECK-NEXT: %[[SUM:.*]] = scf.for {{.*}} iter_args(%[[SO_FAR:[^ ]*]] = %n) -> (index) {
// CHECK-NEXT:   %[[NEXT:.*]] = arith.addi %[[SO_FAR]], %i
// CHECK-NEXT:   scf.yield %[[NEXT]] : index
// CHECK-NEXT: }
// CHECK-NEXT: return %[[SUM]]
func.func @sum(%n: index, %step: index) -> index {
  %sum = memref.alloca() : memref<1xindex>
  %temporary = memref.alloca() : memref<index>
  memref.store %n, %sum[%step] : memref<1xindex>
  scf.for %i = %step to %n step %step {
    memref.store %i, %temporary[] : memref<index>
    %0 = memref.load %sum[%n] : memref<1xindex>
    %1 = memref.load %temporary[] : memref<index>
    %2 = arith.addi %0, %1 : index
    memref.store %2, %sum[%n] : memref<1xindex>
  }
  %3 = memref.load %sum[%n] : memref<1xindex>
  return %3 : index
}

// CHECK-LABEL: func @a_slot_in_a_loop_starts_afresh
// CHECK-NOT: iter_args
// CHECK: %[[POISON:.*]] = ub.poison : index
// CHECK-NEXT: "test.use"(%[[POISON]])
func.func @a_slot_in_a_loop_starts_afresh(%n: index) {
  scf.for %i = %n to %n step %n {
    %slot = memref.alloca() : memref<index>
    %0 = memref.load %slot[] : memref<index>
    "test.use"(%0) : (index) -> ()
    memref.store %i, %slot[] : memref<index>
  }
  return
}

// CHECK-LABEL: func @a_parallel_loop_may_read_but_not_carry
// CHECK-NEXT: %written = memref.alloca
// CHECK-NEXT: scf.parallel
// CHECK-NEXT:   memref.store %n, %written
func.func @a_parallel_loop_may_read_but_not_carry(%n: index) -> index {
  %read = memref.alloca() : memref<index>
  %written = memref.alloca() : memref<index>
  memref.store %n, %read[] : memref<index>
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    %0 = memref.load %read[] : memref<index>
    memref.store %0, %written[] : memref<index>
  }
  %1 = memref.load %written[] : memref<index>
  return %1 : index
}

// CHECK-LABEL: func @an_unknown_region_may_run_later
// CHECK-NEXT: %outer = memref.alloca
// CHECK-NEXT: memref.store
// CHECK-NEXT: "test.closure"
// CHECK-NEXT:   %[[SEEN:.*]] = memref.load %outer
// CHECK-NEXT:   "test.end"(%[[SEEN]])
func.func @an_unknown_region_may_run_later(%x: i32) {
  %outer = memref.alloca() : memref<i32>
  memref.store %x, %outer[] : memref<i32>
  "test.closure"() ({
    %0 = memref.load %outer[] : memref<i32>
    "test.end"(%0) : (i32) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: func @an_unknown_branch_passes_nothing
// CHECK-NEXT: memref.alloca
func.func @an_unknown_branch_passes_nothing(%x: i32, %y: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  "test.branch"()[^side, ^join] : () -> ()
^side:
  memref.store %y, %slot[] : memref<i32>
  cf.br ^join
^join:
  %0 = memref.load %slot[] : memref<i32>
  return %0 : i32
}
