// RUN: irkit opt %s -p number-fault-sites,check-planes,mask-stopped-units | filecheck %s

// CHECK-LABEL: @returned_units_pass_the_barrier
// CHECK-NOT:  cube.exit
// CHECK:      scf.if %[[LIVE:.*]] {
// CHECK-NEXT:   cube.print ["before"]
// CHECK-NEXT: }
// CHECK-NEXT: cube.sync cube
// CHECK-NEXT: scf.if %[[LIVE]] {
// CHECK-NEXT:   cube.print ["after"]
cube.kernel @returned_units_pass_the_barrier(%n: i64) cube_dim [64, 1, 1] {
  %u = cube.builtin unit_pos
  %beyond = arith.cmpi sge, %u, %n : i64
  scf.if %beyond {
    cube.exit
  }
  cube.print ["before"]
  cube.sync cube
  cube.print ["after"]
  cube.return
}

// CHECK-LABEL: @a_whole_cube_skips_the_barrier
// CHECK:      scf.if %{{[0-9]+}} {
// CHECK-NEXT:   cube.sync cube
cube.kernel @a_whole_cube_skips_the_barrier(%skips: i1) cube_dim [64, 1, 1] {
  scf.if %skips {
    cube.exit
  }
  cube.sync cube
  cube.return
}

// CHECK-LABEL: @units_may_disagree
// CHECK:      %[[ANY:.*]] = cube.load %{{.*}} : !cube.ptr<i1>
// CHECK-NEXT: scf.if %[[ANY]] {
// CHECK:        cube.check %{{.*}} {cube.site = 0 : i64}
// CHECK-NEXT:   cube.sync cube {cube.site = 0 : i64}
cube.kernel @units_may_disagree(%n: i64) cube_dim [64, 1, 1] {
  %u = cube.builtin unit_pos
  %few = arith.cmpi slt, %u, %n : i64
  scf.if %few {
    cube.sync cube
  }
  cube.return
}

// CHECK-LABEL: @lanes_may_disagree
// CHECK:      %[[ALL:.*]] = cube.plane_ballot
// CHECK-NEXT: scf.if %few {
// CHECK:        %[[HERE:.*]] = cube.plane_ballot
// CHECK-NEXT:   arith.cmpi eq, %[[HERE]], %[[ALL]]
// CHECK-NEXT:   cube.check
cube.kernel @lanes_may_disagree(%n: i64) cube_dim [64, 1, 1] {
  %u = cube.builtin unit_pos
  %few = arith.cmpi slt, %u, %n : i64
  scf.if %few {
    cube.sync plane
  }
  cube.return
}
