// RUN: irkit opt %s -p unroll-convergent-loops,canonicalize,split-at-barriers,dce,clip-unit-loops | filecheck %s

// CHECK-LABEL: @halving
// CHECK-NOT: scf.
// CHECK:     cpu.units 4 {
// CHECK-NOT: scf.
// CHECK:     cpu.units 2 {
// CHECK-NOT: scf.
// CHECK:     cpu.units 1 {
// CHECK-NOT: scf.
// CHECK:     cpu.units 8 below %n {
// CHECK:       scf.if
cube.kernel @halving(%n: i64) cube_dim [8, 1, 1] {
  %u = cube.builtin unit_pos
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %four = arith.constant 4 : i64
  %end = scf.while (%step = %four) : (i64) -> i64 {
    %more = arith.cmpi sgt, %step, %zero : i64
    scf.condition(%more) %step : i64
  } do {
  ^bb0(%step: i64):
    %works = arith.cmpi slt, %u, %step : i64
    scf.if %works {
      cube.print ["", ""] %u : i64
    }
    cube.sync cube
    %half = arith.shrsi %step, %one : i64
    scf.yield %half : i64
  }
  %few = arith.cmpi slt, %u, %n : i64
  scf.if %few {
    cube.print ["", ""] %u : i64
  }
  cube.return
}
