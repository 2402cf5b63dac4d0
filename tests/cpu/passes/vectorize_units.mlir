// RUN: irkit opt %s -p 'number-fault-sites,specialize-divisions,vectorize-units{width=8},dce' | filecheck %s

module attributes {llvm.target_triple = "aarch64-linux-gnu"} {

// Full groups need no mask, and the rest is as narrow as it can be.
// CHECK-LABEL: @contiguous
// CHECK:      scf.for
// CHECK:        %[[ALL:.*]] = cpu.load %{{[a-z0-9_]*}} : !cube.ptr<f32> to vector<8xf32>
// CHECK:        arith.negf %[[ALL]] : vector<8xf32>
// CHECK:      %[[THREE:.*]] = arith.constant dense<[true, true, true, false]>
// CHECK:      cpu.load %{{.*}} if %[[THREE]] : !cube.ptr<f32> to vector<4xf32>
// CHECK:      cpu.store %{{.*}} if %[[THREE]] : !cube.ptr<f32>, vector<4xf32>
cube.kernel @contiguous() cube_dim [19, 1, 1] {
  %x = cpu.scratch 19 : !cube.ptr<f32>
  cpu.units 19 {
    %u = cube.builtin unit_pos
    %i = arith.index_cast %u : i64 to index
    %p = cube.offset %x, %i : !cube.ptr<f32>
    %old = cube.load %p : !cube.ptr<f32>
    %new = arith.negf %old : f32
    cube.store %p, %new : !cube.ptr<f32>
  }
  cube.return
}

// CHECK-LABEL: @divergent
// CHECK:      %[[ON:.*]] = arith.cmpi ne, %{{.*}} : vector<8xi64>
// CHECK:      %[[ANY:.*]] = vector.reduction <or>, %[[ON]]
// CHECK-NEXT: scf.if %[[ANY]] {
// CHECK:        %[[SAFE:.*]] = arith.select %[[ON]]
// CHECK-NEXT:   arith.divsi %{{.*}}, %[[SAFE]] : vector<8xi64>
// CHECK:        scf.if
// CHECK:          cpu.fault 0
// CHECK:        cpu.store %{{.*}} if %[[ON]] : vector<8x!cube.ptr<i64>>, vector<8xi64>
cube.kernel @divergent(%n: i64) cube_dim [8, 1, 1] {
  %x = cpu.scratch 99 : !cube.ptr<i64>
  %zero = arith.constant 0 : i64
  cpu.units 8 {
    %u = cube.builtin unit_pos
    %divides = arith.cmpi ne, %u, %zero : i64
    scf.if %divides {
      %quotient = arith.divsi %n, %u : i64
      cube.check_index %quotient, %n, "x"
      %i = arith.index_cast %quotient : i64 to index
      %p = cube.offset %x, %i : !cube.ptr<i64>
      cube.store %p, %u : !cube.ptr<i64>
    }
  }
  cube.return
}

// The loop stays a scalar one, with several vectors in each trip.
// CHECK-LABEL: @uniform_loop
// CHECK: scf.for %{{.*}} = %one to %n {{.*}} -> (vector<8xi32>, vector<8xi32>, vector<8xi32>, vector<8xi32>) : i64
cube.kernel @uniform_loop(%n: i64) cube_dim [32, 1, 1] {
  %one = arith.constant 1 : i64
  cpu.units 32 {
    %u = cube.builtin unit_pos
    %start = arith.trunci %u : i64 to i32
    %end = scf.for %i = %one to %n step %one iter_args(%power = %start) -> (i32) : i64 {
      %square = arith.muli %power, %power : i32
      scf.yield %square : i32
    }
    cube.print ["", ""] %end : i32
  }
  cube.return
}

// CHECK-LABEL: @rows
// CHECK:      arith.remui %{{.*}}, %width : i64
// CHECK:      scf.if
// CHECK:        cpu.store %{{.*}} : !cube.ptr<i64>, vector<8xi64>
// CHECK:      } else {
// CHECK:        arith.remui %{{.*}} : vector<8xi64>
// CHECK:        cpu.store %{{.*}} : vector<8x!cube.ptr<i64>>, vector<8xi64>
cube.kernel @rows(%width: i64) cube_dim [64, 1, 1] {
  %x = cpu.scratch 99 : !cube.ptr<i64>
  cpu.units 64 {
    %u = cube.builtin unit_pos
    %column = arith.remui %u, %width : i64
    %i = arith.index_cast %column : i64 to index
    %p = cube.offset %x, %i : !cube.ptr<i64>
    cube.store %p, %width : !cube.ptr<i64>
  }
  cube.return
}

// One thread runs the cube, so lanes take turns and no lock is needed.
// CHECK-LABEL: @shared_atomic
// CHECK-NOT:     atomic
// CHECK-COUNT-8: cube.store %counter
cube.kernel @shared_atomic(%n: i64) cube_dim [8, 1, 1] {
  %counter = cpu.scratch 1 : !cube.ptr<i64>
  cpu.units 8 {
    %old = cube.atomic_rmw add monotonic %counter, %n : !cube.ptr<i64>
  }
  cube.return
}

}
