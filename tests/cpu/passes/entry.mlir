// RUN: irkit opt %s -p emit-cpu-entry | filecheck %s
// RUN: not irkit opt %s -p convert-to-llvm 2>&1 | filecheck %s --check-prefix REFUSED
// REFUSED: 'cube.kernel' op must first be made a function for its target

// CHECK:      cube.resources = {k = {scratch_bytes = 192 : i64}}
// CHECK:      func.func @cube_k(%arguments: !llvm.ptr {{.*}}, %first_cube: i64, %end_cube: i64, %scratch: !llvm.ptr {{.*}}, %state: !llvm.ptr)
// CHECK:        llvm.getelementptr %arguments[24]
// CHECK:        llvm.getelementptr %scratch[128]
// CHECK:        cf.cond_br %{{.*}} weights([1, 2000])
// CHECK:        llvm.cmpxchg
cube.kernel @k(%fails: i1) cube_dim [1, 1, 1] {
  %first = cpu.scratch 17 : !cube.ptr<f32>
  %second = cpu.scratch 1 : !cube.ptr<i64>
  %cube = cube.builtin cube_pos_y
  scf.if %fails {
    cpu.fault 0, %cube, %cube
  }
  cube.return
}
