// RUN: irkit opt %s -p separate-loop-results,peel-divergent-loops,poll-stop-flag | filecheck %s

// CHECK-LABEL: @from_the_unit
// CHECK:      %[[NEXT:.*]] = scf.for %[[LAST:.*]] = %{{.*}} to
// CHECK-NEXT:   cpu.poll
// CHECK-NEXT:   %[[I:.*]] = arith.subi %[[LAST]], %[[GAP:.*]] : i64
// CHECK-NEXT:   cube.print ["", ""] %[[I]]
// CHECK-NOT:    cube.sync
// CHECK:      %[[REST:.*]] = arith.subi %[[NEXT]], %[[GAP]]
// CHECK:      scf.while ({{.*}} = %[[REST]])
// CHECK:        cube.print
cube.kernel @from_the_unit(%n: i64) cube_dim [64, 1, 1] {
  %u = cube.builtin unit_pos
  %units = arith.constant 64 : i64
  scf.for %i = %u to %n step %units : i64 {
    cube.print ["", ""] %i : i64
  }
  cube.return
}

// CHECK-LABEL: @across_the_grid
// CHECK:      scf.for
// CHECK:        cube.print
// CHECK-NEXT:   cube.sync cube
// CHECK:      scf.while
cube.kernel @across_the_grid(%n: i64, %all_units: i64) cube_dim [64, 1, 1] {
  %u = cube.builtin unit_pos
  scf.for %i = %u to %n step %all_units : i64 {
    cube.print ["", ""] %i : i64
  }
  cube.return
}

// Units that go on have all counted, and those that leave have not.
// CHECK-LABEL: @counting_until_a_break
// CHECK-NOT:  arith.select
// CHECK:      %[[NARROW:.*]] = arith.trunci %count : i64 to i32
// CHECK-NEXT: scf.condition(%goes) %more, %[[NARROW]]
cube.kernel @counting_until_a_break() cube_dim [64, 1, 1] {
  %u = cube.builtin unit_pos
  %one = arith.constant 1 : i64
  %total = scf.while (%count = %one) : (i64) -> i64 {
    %goes = arith.cmpi slt, %count, %u : i64
    %more = arith.addi %count, %one : i64
    %next = arith.select %goes, %more, %count : i64
    scf.condition(%goes) %next : i64
  } do {
  ^bb0(%passed: i64):
    scf.yield %passed : i64
  }
  %small = arith.trunci %total : i64 to i32
  cube.print ["", ""] %small : i32
  cube.return
}

// CHECK-LABEL: @short
// CHECK-NOT: cpu.poll
cube.kernel @short() cube_dim [1, 1, 1] {
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  scf.for %i = %one to %ten step %one : i64 {
    cube.spin_loop_hint
  }
  cube.return
}
