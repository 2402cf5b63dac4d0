// RUN: irkit opt %s -p split-at-barriers,dce --split-input-file --verify-diagnostics | filecheck %s

// A loaded value is kept for each unit, and cheap arithmetic is done again.
// CHECK-LABEL: @crossing
// CHECK:      %[[HOME:.*]] = cpu.scratch 64 : !cube.ptr<i64>
// CHECK:      %twice = arith.addi %n, %n
// CHECK:      cpu.units 64 {
// CHECK:        %old = cube.atomic_rmw
// CHECK:        %[[KEPT:.*]] = cube.offset %[[HOME]]
// CHECK-NEXT:   cube.store %[[KEPT]], %old
// CHECK:      cpu.units 64 {
// CHECK-DAG:    cube.offset %[[HOME]]
// CHECK-DAG:    arith.addi %{{.*}}, %twice
// CHECK:        cube.print
cube.kernel @crossing(%n: i64) cube_dim [64, 1, 1] {
  %counter = cpu.scratch 1 : !cube.ptr<i64>
  %u = cube.builtin unit_pos
  %twice = arith.addi %n, %n : i64
  %moved = arith.addi %u, %twice : i64
  %old = cube.atomic_rmw add monotonic %counter, %u : !cube.ptr<i64>
  cube.sync cube
  cube.print ["", " ", ""] %old, %moved : i64, i64
  cube.return
}

// -----

// The loop runs once for the cube, and what it carries for each unit keeps its shape.
// CHECK-LABEL: @carried
// CHECK:      cpu.units 64 {
// CHECK:      scf.for %i = %{{.*}} to %n step %{{[a-z0-9]*}} : i64 {
// CHECK-NEXT:   cpu.units 64 {
// CHECK:          cpu.assume %{{.*}} span 1024 stride 1 divisor 1
// CHECK-NOT:  cpu.units
cube.kernel @carried(%n: i64) cube_dim [64, 1, 1] {
  %u = cube.builtin unit_pos
  %one = arith.constant 1 : i64
  %last = scf.for %i = %one to %n step %one iter_args(%place = %u) -> (i64) : i64 {
    cube.print ["", ""] %place : i64
    %next = arith.addi %place, %n : i64
    cube.sync cube
    scf.yield %next : i64
  }
  cube.return
}

// -----

cube.kernel @divergent(%n: i64) cube_dim [64, 1, 1] {
  %u = cube.builtin unit_pos
  %few = arith.cmpi slt, %u, %n : i64
  // expected-error @+1 {{diverges around a barrier; run 'mask-stopped-units' first}}
  scf.if %few {
    cube.sync cube
  }
  cube.return
}
