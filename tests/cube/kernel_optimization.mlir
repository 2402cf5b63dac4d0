// RUN: irkit opt %s -p optimize | filecheck %s

!matrix = !cube.buffer<?x?xi64, contiguous>
!line = !cube.buffer<?xi64, contiguous>
!pair = !cube.buffer<2x2xi64, contiguous, local>
!tile = !cube.buffer<4x8xi64, contiguous, shared>

// CHECK-LABEL: @known_sizes
// CHECK-DAG: %[[EIGHT:.*]] = arith.constant 8
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0
// CHECK-DAG: %[[U:.*]] = cube.builtin unit_pos{{$}}
// CHECK-DAG: %[[COLUMNS:.*]] = cube.dim %x, 1
// CHECK-NOT: cube.check
// CHECK: cube.print {{.*}} %[[EIGHT]], %[[EIGHT]], %[[EIGHT]], %[[U]], %[[ZERO]], %[[COLUMNS]], %n
cube.kernel @known_sizes(%x: !matrix, %n: i64) cube_dim [8, 1, 1] {
  %tile = cube.shared : !tile
  %dim = cube.builtin cube_dim_x
  %size = cube.dim %tile, 1 : !tile
  %stride = cube.stride %tile, 0 : !tile
  %ux = cube.builtin unit_pos_x
  %uy = cube.builtin unit_pos_y
  %row = cube.row %x[%n] : !matrix to !line
  %length = cube.dim %row, 0 : !line
  %part = cube.slice %row from %ux count %n : !line to !line
  %count = cube.dim %part, 0 : !line
  cube.check_index %uy, %size, "tile"
  %true = arith.constant true
  cube.check %true, assertion
  cube.print ["", "", "", "", "", "", "", ""] %dim, %size, %stride, %ux, %uy, %length, %count : i64, i64, i64, i64, i64, i64, i64
  cube.return
}

// CHECK-LABEL: @local_in_registers
// CHECK-NOT: cube.{{local|slot|load}}
// CHECK: cube.print {{.*}} %n
cube.kernel @local_in_registers(%n: i64) cube_dim [8, 1, 1] {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %own = cube.local : !pair
  %row = cube.row %own[%one] : !pair to !cube.buffer<2xi64, contiguous, local>
  %p = cube.address %row[%zero] : !cube.buffer<2xi64, contiguous, local>
  cube.store %p, %n : !cube.ptr<i64>
  %other = cube.address %own[%zero, %one] : !pair
  cube.store %other, %one : !cube.ptr<i64>
  cube.sync cube
  %q = cube.address %own[%one, %zero] : !pair
  %v = cube.load %q : !cube.ptr<i64>
  cube.print ["", ""] %v : i64
  cube.return
}

// Shared memory is apart from the arguments, but these may overlap, and a barrier may change all.
// CHECK-LABEL: @aliasing
// CHECK: %[[OVERLAPPING:.*]] = cube.load
// CHECK-NEXT: cube.sync
// CHECK-NEXT: %[[SYNCED:.*]] = cube.load
// CHECK-NEXT: cube.print {{.*}} %n, %[[OVERLAPPING]], %[[SYNCED]]
cube.kernel @aliasing(%x: !line, %y: !line, %n: i64) cube_dim [8, 1, 1] {
  %tile = cube.shared : !tile
  %u = cube.builtin unit_pos
  %t = cube.address %tile[%n, %u] : !tile
  %p = cube.address %x[%u] : !line
  %q = cube.address %y[%u] : !line
  cube.store %t, %n : !cube.ptr<i64>
  cube.store %p, %n : !cube.ptr<i64>
  cube.store %q, %u : !cube.ptr<i64>
  %apart = cube.load %t : !cube.ptr<i64>
  %overlapping = cube.load %p : !cube.ptr<i64>
  cube.sync cube
  %synced = cube.load %t : !cube.ptr<i64>
  cube.print ["", "", "", ""] %apart, %overlapping, %synced : i64, i64, i64
  cube.return
}
