// RUN: irkit opt %s -p gvn | filecheck %s

// CHECK-LABEL: func @mirror_images
// CHECK: return %gt, %gt, %lt, %eq, %eq, %oge, %oge, %ule
func.func @mirror_images(%a: i32, %b: i32, %x: f32, %y: f32) -> (i1, i1, i1, i1, i1, i1, i1, i1) {
  %gt = arith.cmpi sgt, %a, %b : i32
  %0 = arith.cmpi slt, %b, %a : i32
  %lt = arith.cmpi slt, %a, %b : i32
  %eq = arith.cmpi eq, %a, %b : i32
  %1 = arith.cmpi eq, %b, %a : i32
  %oge = arith.cmpf oge, %x, %y : f32
  %2 = arith.cmpf ole, %y, %x : f32
  %ule = arith.cmpf ule, %y, %x : f32
  return %gt, %0, %lt, %eq, %1, %oge, %2, %ule : i1, i1, i1, i1, i1, i1, i1, i1
}

// CHECK-LABEL: func @flags_keep_ops_apart
// CHECK: return %promised, %wrapping, %fast, %strict
func.func @flags_keep_ops_apart(%a: i32, %x: f32, %y: f32) -> (i32, i32, i1, i1) {
  %promised = arith.addi %a, %a overflow<nsw> : i32
  %wrapping = arith.addi %a, %a : i32
  %fast = arith.cmpf ogt, %x, %y fastmath<nnan> : f32
  %strict = arith.cmpf olt, %y, %x : f32
  return %promised, %wrapping, %fast, %strict : i32, i32, i1, i1
}

// CHECK-LABEL: func @twin_counters
// CHECK-NEXT: %first, %third = scf.for {{.*}} iter_args(%a = %x, %c = %x) ->
// CHECK-NEXT:   %[[A:.*]] = arith.addi %a, %i
// CHECK-NEXT:   %[[C:.*]] = arith.subi %c, %i
// CHECK-NEXT:   scf.yield %[[A]], %[[C]]
// CHECK:      return %first, %first, %third
func.func @twin_counters(%n: index, %x: index) -> (index, index, index) {
  %first, %second, %third = scf.for %i = %x to %n step %x iter_args(%a = %x, %b = %x, %c = %x) -> (index, index, index) {
    %0 = arith.addi %a, %i : index
    %1 = arith.addi %i, %b : index
    %2 = arith.subi %c, %i : index
    scf.yield %0, %1, %2 : index, index, index
  }
  return %first, %second, %third : index, index, index
}

// CHECK-LABEL: func @twin_arguments
// CHECK:      ^join(%p: i32, %r: i32):
// CHECK-NEXT: return %p, %p, %r
func.func @twin_arguments(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  cf.cond_br %c, ^join(%a, %a, %b : i32, i32, i32), ^join(%b, %b, %a : i32, i32, i32)
^join(%p: i32, %q: i32, %r: i32):
  return %p, %q, %r : i32, i32, i32
}
