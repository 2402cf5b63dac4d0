// RUN: irkit opt %s -p flatten-buffers,place-arrays,linearize-unit-positions,canonicalize | filecheck %s

!tile = !cube.buffer<4x8xf32, contiguous, shared>
!own = !cube.buffer<10xf32, contiguous, local>

// Element i of each unit's array lies beside that of the next unit.
// CHECK-LABEL: @interleaved
// CHECK-DAG: %[[OWN:.*]] = cpu.scratch 320 : !cube.ptr<f32>
// CHECK-DAG: cpu.scratch 32 : !cube.ptr<f32>
// CHECK-DAG: %[[UNITS:.*]] = arith.constant 32 : i64
// CHECK:     cube.offset %[[OWN]]
// CHECK-NOT: unit_pos_
// CHECK:     arith.muli %i, %[[UNITS]]
cube.kernel @interleaved(%i: i64) cube_dim [8, 4, 1] {
  %tile = cube.shared : !tile
  %own = cube.local : !own
  %x = cube.builtin unit_pos_x
  %y = cube.builtin unit_pos_y
  %from = cube.address %own[%i] : !own
  %to = cube.address %tile[%y, %x] : !tile
  %value = cube.load %from : !cube.ptr<f32>
  cube.store %to, %value : !cube.ptr<f32>
  cube.sync cube
  cube.return
}
