// RUN: irkit opt %s -p hoist-from-branches | filecheck %s

// CHECK-LABEL: @chain
// CHECK:      %[[PLANE:.*]] = arith.shrsi
// CHECK-NEXT: %[[SQUARE:.*]] = arith.muli %[[PLANE]], %[[PLANE]]
// CHECK-NEXT: scf.if %c {
// CHECK:      }
// CHECK-NEXT: cube.store %{{.*}}, %[[SQUARE]]
cube.kernel @chain(%c: i1, %out: !cube.buffer<?xi64>) cube_dim [64, 1, 1] {
  %unit = cube.builtin unit_pos
  %five = arith.constant 5 : i64
  %to = cube.address %out[%unit] : !cube.buffer<?xi64>
  %result = scf.if %c -> (i64) {
    %plane = arith.shrsi %unit, %five : i64
    %square = arith.muli %plane, %plane : i64
    cube.store %to, %plane : !cube.ptr<i64>
    scf.yield %square : i64
  } else {
    %plane = arith.shrsi %unit, %five : i64
    %square = arith.muli %plane, %plane : i64
    scf.yield %square : i64
  }
  cube.store %to, %result : !cube.ptr<i64>
  cube.return
}

// A load sees the store before it, and a promise holds only in its own arm.
// CHECK-LABEL: @different
// CHECK:      scf.if
// CHECK-NEXT: cube.store
// CHECK-NEXT: cube.load
// CHECK-NEXT: arith.muli %n, %n overflow<nsw>
// CHECK:      else
// CHECK-NEXT: cube.load
// CHECK-NEXT: arith.muli %n, %n :
cube.kernel @different(%c: i1, %n: i64, %out: !cube.buffer<?xi64>) cube_dim [1, 1, 1] {
  %to = cube.address %out[%n] : !cube.buffer<?xi64>
  %result = scf.if %c -> (i64) {
    cube.store %to, %n : !cube.ptr<i64>
    %old = cube.load %to : !cube.ptr<i64>
    %square = arith.muli %n, %n overflow<nsw> : i64
    %sum = arith.addi %old, %square : i64
    scf.yield %sum : i64
  } else {
    %old = cube.load %to : !cube.ptr<i64>
    %square = arith.muli %n, %n : i64
    %sum = arith.addi %old, %square : i64
    scf.yield %sum : i64
  }
  cube.store %to, %result : !cube.ptr<i64>
  cube.return
}
