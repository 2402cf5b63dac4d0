// RUN: irkit opt %s -p optimize --check-each | filecheck %s

// CHECK-LABEL: @folds
// CHECK-DAG: cube.constant 200 : i32
// CHECK-DAG: cube.constant -56 : i32
// CHECK-DAG: cube.constant 4.480000e+02 : f8E4M3FN
// CHECK-NOT: cube.cast
func.func @folds() -> (i32, i32, f8E4M3FN) {
  %unsigned = cube.constant 200 : ui8
  %signed = cube.cast %unsigned : ui8 to si8
  %large = cube.constant 1.0e9 : f32
  %0 = cube.cast %unsigned : ui8 to i32
  %1 = cube.cast %signed : si8 to i32
  %2 = cube.cast %large : f32 to f8E4M3FN
  return %0, %1, %2 : i32, i32, f8E4M3FN
}

// An acquire may show what another thread wrote, so the load after it is not the one before.
// CHECK-LABEL: @atomics_stay
// CHECK-NEXT: cube.load
// CHECK-NEXT: cube.atomic_load acquire
// CHECK-NEXT: cube.spin_loop_hint
// CHECK-NEXT: cube.atomic_load acquire
// CHECK-NEXT: cube.load
func.func @atomics_stay(%data: !cube.ptr<i32>, %flag: !cube.ptr<i32>) -> (i32, i32) {
  %before = cube.load %data : !cube.ptr<i32>
  %0 = cube.atomic_load acquire %flag : !cube.ptr<i32>
  cube.spin_loop_hint
  %1 = cube.atomic_load acquire %flag : !cube.ptr<i32>
  %after = cube.load %data : !cube.ptr<i32>
  return %before, %after : i32, i32
}
