// RUN: irkit opt %s | irkit opt - --generic | irkit opt - | filecheck %s

// CHECK:      func.func @arrive(%count: !cube.ptr<ui32>, %flag: !cube.ptr<ui32>) -> ui32 {
// CHECK-NEXT:   %one = cube.constant 1 : ui32
// CHECK-NEXT:   %half = cube.constant 5.000000e-01 : f8E4M3FN
// CHECK-NEXT:   %none = cube.constant #cube.zero : vector<4xf32>
// CHECK-NEXT:   %old = cube.atomic_fetch_add acq_rel %count, %one : !cube.ptr<ui32>
// CHECK-NEXT:   cube.atomic_store release %flag, %one : !cube.ptr<ui32>
// CHECK-NEXT:   cube.spin_loop_hint
// CHECK-NEXT:   %seen = cube.atomic_load acquire %flag : !cube.ptr<ui32>
func.func @arrive(%count: !cube.ptr<ui32>, %flag: !cube.ptr<ui32>) -> ui32 {
  %one = cube.constant 1 : ui32
  %half = cube.constant 0.5 : f8E4M3FN
  %none = cube.constant #cube.zero : vector<4xf32>
  %old = cube.atomic_fetch_add acq_rel %count, %one : !cube.ptr<ui32>
  cube.atomic_store release %flag, %one : !cube.ptr<ui32>
  cube.spin_loop_hint
  %seen = cube.atomic_load acquire %flag : !cube.ptr<ui32>
  return %old : ui32
}

// CHECK-LABEL: @widen
// CHECK-NEXT:   %source = cube.offset %from, %i : !cube.ptr<si8>
// CHECK-NEXT:   %narrow = cube.load %source : !cube.ptr<si8>
// CHECK-NEXT:   %wide = cube.cast %narrow : si8 to f32
// CHECK-NEXT:   cube.store %to, %wide : !cube.ptr<f32>
// CHECK-NEXT:   %yes = cube.constant true
// CHECK-NEXT:   %null = cube.constant #cube.zero : !cube.ptr<!cube.ptr<f32>>
func.func @widen(%from: !cube.ptr<si8>, %to: !cube.ptr<f32>, %i: index) {
  %source = cube.offset %from, %i : !cube.ptr<si8>
  %narrow = cube.load %source : !cube.ptr<si8>
  %wide = cube.cast %narrow : si8 to f32
  cube.store %to, %wide : !cube.ptr<f32>
  %yes = cube.constant true
  %null = cube.constant #cube.zero : !cube.ptr<!cube.ptr<f32>>
  return
}
