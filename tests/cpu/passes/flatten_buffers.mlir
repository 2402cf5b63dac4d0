// RUN: irkit opt %s -p number-fault-sites,flatten-buffers,canonicalize | filecheck %s

!matrix = !cube.buffer<?x?xf32, contiguous>
!row = !cube.buffer<?xf32, contiguous>

// CHECK-LABEL: @a_view_through_a_conditional
// CHECK:      %[[START:.*]] = cube.address %a
// CHECK:      %[[STRIDE:.*]] = cube.stride %a, 0
// CHECK-NOT:  cube.row
// CHECK:      %[[ROW:.*]] = scf.if %c -> (i64)
// CHECK:        arith.muli %{{.*}}%[[STRIDE]]
// CHECK:      cube.check_index %j, %{{.*}}, "a" {cube.site = 0 : i64}
// CHECK:      arith.addi %[[ROW]], %j
// CHECK:      cube.offset %[[START]]
// CHECK:      cube.sync cube {cube.site = 1 : i64}
cube.kernel @a_view_through_a_conditional(%a: !matrix, %c: i1, %i: i64, %j: i64) cube_dim [1, 1, 1] {
  %row = scf.if %c -> !row {
    %first = cube.row %a[%i] : !matrix to !row
    scf.yield %first : !row
  } else {
    %second = cube.row %a[%j] : !matrix to !row
    scf.yield %second : !row
  }
  %n = cube.dim %row, 0 : !row
  cube.check_index %j, %n, "a"
  %p = cube.address %row[%j] : !row
  %zero = arith.constant 0.0 : f32
  cube.store %p, %zero : !cube.ptr<f32>
  cube.sync cube
  cube.return
}
