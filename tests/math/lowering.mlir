// RUN: irkit opt %s -p convert-math-to-llvm,convert-math-to-libm | filecheck %s
// RUN: irkit opt %s -p convert-to-llvm | filecheck %s --check-prefix=WHOLE

// CHECK: func.func private @erff(f32) -> f32
// CHECK-LABEL: func.func @f
// CHECK-NEXT: llvm.intr.exp(%x) {fastmathFlags = #llvm.fastmath<afn>}
// CHECK-NEXT: call @erff
// CHECK-NEXT: arith.extf %v : vector<2xf16> to vector<2xf32>
// CHECK-COUNT-2: call @erff
// CHECK: arith.truncf

// WHOLE: llvm.func @erff(f32) -> f32
// WHOLE-COUNT-3: llvm.call @erff
func.func @f(%x: f32, %v: vector<2xf16>) -> (f32, vector<2xf16>) {
  %0 = math.exp %x fastmath<afn> : f32
  %1 = math.erf %0 : f32
  %2 = math.erf %v : vector<2xf16>
  return %1, %2 : f32, vector<2xf16>
}
