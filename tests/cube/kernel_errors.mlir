// RUN: irkit opt %s --split-input-file --verify-diagnostics

// expected-error @below {{has 2048 units in a cube; the most is 1024}}
cube.kernel @large() cube_dim [64, 32, 1] { cube.return }

// -----
// expected-error @below {{needs three positive sizes}}
cube.kernel @flat() cube_dim [64, 0, 1] { cube.return }

// -----
// expected-error @below {{takes global buffers and numbers}}
cube.kernel @k(%tile: !cube.buffer<4xf32, shared>) cube_dim [1, 1, 1] { cube.return }

// -----
cube.kernel @k(%flag: i1) cube_dim [1, 1, 1] {
  scf.if %flag {
    // expected-error @below {{must be directly inside a 'cube.kernel'}}
    %tile = cube.shared : !cube.buffer<4xf32, contiguous, shared>
  }
  cube.return
}

// -----
cube.kernel @k() cube_dim [1, 1, 1] {
  // expected-error @below {{needs a static, contiguous, local buffer type}}
  %own = cube.local : !cube.buffer<?xf32, contiguous, local>
  cube.return
}

// -----
cube.kernel @k(%x: !cube.buffer<?xf32>) cube_dim [1, 1, 1] {
  // expected-error @below {{names the axis 1}}
  %size = cube.dim %x, 1 : !cube.buffer<?xf32>
  cube.return
}

// -----
cube.kernel @k(%x: !cube.buffer<?x?xf32>, %i: i64) cube_dim [1, 1, 1] {
  // expected-error @below {{needs one index for each axis}}
  %p = cube.address %x[%i] : !cube.buffer<?x?xf32>
  cube.return
}

// -----
cube.kernel @k(%x: !cube.buffer<?xf32, contiguous>, %i: i64) cube_dim [1, 1, 1] {
  // expected-error @below {{gives !cube.buffer<?xf32>, not}}
  %part = cube.slice %x from %i count %i step %i : !cube.buffer<?xf32, contiguous> to !cube.buffer<?xf32, contiguous>
  cube.return
}

// -----
cube.kernel @k(%v: f32) cube_dim [1, 1, 1] {
  // expected-error @below {{takes integers for 'umin'}}
  %least = cube.plane_reduce umin %v : f32
  cube.return
}

// -----
func.func @f(%p: !cube.ptr<f32>, %v: f32) {
  // expected-error @below {{takes integers for 'xor'}}
  %old = cube.atomic_rmw xor monotonic %p, %v : !cube.ptr<f32>
  return
}

// -----
cube.kernel @k(%v: f32) cube_dim [1, 1, 1] {
  // expected-error @below {{needs one more piece of text}}
  cube.print ["v"] %v : f32
  cube.return
}
