// RUN: irkit opt %s -p expand-math | filecheck %s

// The flags of the op must not reach its expansion, whose sums may not be reordered.
// CHECK-LABEL: func.func @flags
// CHECK-NOT: fastmath
// CHECK-NOT: math.log
// CHECK: return
func.func @flags(%x: vector<3xf32>) -> vector<3xf32> {
  %0 = math.log %x fastmath<fast> : vector<3xf32>
  return %0 : vector<3xf32>
}

// CHECK-LABEL: func.func @square
// CHECK: arith.mulf %x, %x
// CHECK-NEXT: return
func.func @square(%x: f64) -> f64 {
  %two = arith.constant 2.0 : f64
  %0 = math.powf %x, %two : f64
  return %0 : f64
}

// CHECK-LABEL: func.func @other_types
// CHECK-NEXT: math.exp %x : f128
// CHECK-NEXT: math.exp %y : vector<2x2xf32>
func.func @other_types(%x: f128, %y: vector<2x2xf32>) -> (f128, vector<2x2xf32>) {
  %0 = math.exp %x : f128
  %1 = math.exp %y : vector<2x2xf32>
  return %0, %1 : f128, vector<2x2xf32>
}
