// RUN: irkit opt %s -p canonicalize | filecheck %s

// CHECK-LABEL: @constants_gather_on_the_right
// CHECK-NEXT: %[[SEVEN:.*]] = arith.constant 7 : i32
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %x, %[[SEVEN]] overflow<nsw> : i32
// CHECK-NEXT: return %[[SUM]]
func.func @constants_gather_on_the_right(%x: i32) -> i32 {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %0 = arith.addi %three, %x overflow<nsw, nuw> : i32
  %1 = arith.addi %four, %0 overflow<nsw> : i32
  return %1 : i32
}

// CHECK-LABEL: @constants_that_wrap_lose_the_flag
// CHECK: arith.addi %x, %{{.*}} : i8
// CHECK-NOT: overflow
func.func @constants_that_wrap_lose_the_flag(%x: i8) -> i8 {
  %hundred = arith.constant 100 : i8
  %0 = arith.addi %x, %hundred overflow<nsw> : i8
  %1 = arith.addi %0, %hundred overflow<nsw> : i8
  return %1 : i8
}

// CHECK-LABEL: @zeros_and_their_flags
// CHECK: %kept = arith.addf %x, %zero : f32
// CHECK-NEXT: %product = arith.mulf %x, %zero fastmath<nnan> : f32
// CHECK-NEXT: return %kept, %x, %x, %product, %zero
func.func @zeros_and_their_flags(%x: f32) -> (f32, f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %kept = arith.addf %x, %zero : f32
  %0 = arith.addf %x, %zero fastmath<nsz> : f32
  %1 = arith.subf %x, %zero : f32
  %product = arith.mulf %x, %zero fastmath<nnan> : f32
  %2 = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  return %kept, %0, %1, %product, %2 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @only_a_splat_is_an_identity
// CHECK: %kept = arith.addf %x, %mixed
// CHECK-NEXT: return %x, %kept
func.func @only_a_splat_is_an_identity(%x: vector<2xf32>) -> (vector<2xf32>, vector<2xf32>) {
  %splat = arith.constant dense<-0.0> : vector<2xf32>
  %mixed = arith.constant dense<[-0.0, 0.0]> : vector<2xf32>
  %0 = arith.addf %x, %splat : vector<2xf32>
  %kept = arith.addf %x, %mixed : vector<2xf32>
  return %0, %kept : vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: @tensors
// CHECK-NEXT: arith.constant dense<0> : tensor<2xi32>
// CHECK-NEXT: arith.subi %unknown, %unknown
func.func @tensors(%known: tensor<2xi32>, %unknown: tensor<?xi32>) -> (tensor<2xi32>, tensor<?xi32>) {
  %0 = arith.subi %known, %known : tensor<2xi32>
  %1 = arith.subi %unknown, %unknown : tensor<?xi32>
  return %0, %1 : tensor<2xi32>, tensor<?xi32>
}

// CHECK-LABEL: @an_index_may_have_32_bits
// CHECK-NEXT: %cut = arith.index_cast %long
// CHECK-NEXT: %back = arith.index_cast %cut
// CHECK-NEXT: return %int, %back
func.func @an_index_may_have_32_bits(%int: i32, %long: i64) -> (i32, i64) {
  %0 = arith.index_cast %int : i32 to index
  %1 = arith.index_cast %0 : index to i32
  %cut = arith.index_cast %long : i64 to index
  %back = arith.index_cast %cut : index to i64
  return %1, %back : i32, i64
}

// CHECK-LABEL: @bitcasts
// CHECK-NEXT: return %x
func.func @bitcasts(%x: f16) -> f16 {
  %0 = arith.bitcast %x : f16 to i16
  %1 = arith.bitcast %0 : i16 to bf16
  %2 = arith.bitcast %1 : bf16 to f16
  return %2 : f16
}

// CHECK-LABEL: @a_select_that_hides_poison_stays
// CHECK: arith.select %a, %b, %false
func.func @a_select_that_hides_poison_stays(%a: i1, %b: i1) -> i1 {
  %false = arith.constant false
  %0 = arith.select %a, %b, %false : i1
  return %0 : i1
}

// CHECK-LABEL: @poison_folds
// CHECK-NEXT: %[[POISON:.*]] = ub.poison : i8
// CHECK-NEXT: return %[[POISON]], %x
func.func @poison_folds(%c: i1, %x: i8) -> (i8, i8) {
  %eight = arith.constant 8 : i8
  %0 = arith.shli %eight, %eight : i8
  %1 = arith.addi %x, %0 : i8
  %2 = arith.select %c, %1, %x : i8
  return %1, %2 : i8, i8
}
