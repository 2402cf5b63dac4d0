// RUN: irkit opt %s --split-input-file --verify-diagnostics

func.func @f(%p: !cube.ptr<i32>) {
  // expected-error @below {{cannot be 'release': only a write can release}}
  %0 = cube.atomic_load release %p : !cube.ptr<i32>
  return
}

// -----

func.func @f(%p: !cube.ptr<i32>) {
  // expected-error @below {{cannot be 'acq_rel'}}
  %0 = cube.atomic_load acq_rel %p : !cube.ptr<i32>
  return
}

// -----

func.func @f(%p: !cube.ptr<i32>, %x: i32) {
  // expected-error @below {{cannot be 'acquire': only a read can acquire}}
  cube.atomic_store acquire %p, %x : !cube.ptr<i32>
  return
}

// -----

func.func @f(%p: !cube.ptr<i32>, %x: i32) {
  // expected-error @below {{cannot be 'acq_rel'}}
  cube.atomic_store acq_rel %p, %x : !cube.ptr<i32>
  return
}

// -----

func.func @f(%p: !cube.ptr<i1>) {
  // expected-error @below {{8, 16, 32 or 64 bits, not i1}}
  %0 = cube.atomic_load acquire %p : !cube.ptr<i1>
  return
}

// -----

func.func @f(%p: !cube.ptr<vector<2xi32>>) {
  // expected-error @below {{not vector<2xi32>}}
  %0 = cube.atomic_load acquire %p : !cube.ptr<vector<2xi32>>
  return
}

// -----

func.func @f(%p: !cube.ptr<f8E5M2>, %x: f8E5M2) {
  // expected-error @below {{only a storage format}}
  %0 = cube.atomic_fetch_add monotonic %p, %x : !cube.ptr<f8E5M2>
  return
}

// -----

func.func @f(%x: f80) {
  // expected-error @below {{must be an integer, index, f16}}
  %0 = cube.cast %x : f80 to f32
  return
}

// -----

func.func @f(%x: vector<2xi8>) {
  // expected-error @below {{of one shape}}
  %0 = cube.cast %x : vector<2xi8> to i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{not tensor<2xi32>}}
  %0 = cube.constant dense<1> : tensor<2xi32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{256 does not fit in ui8}}
  %0 = cube.constant 256 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @below {{which has no memory layout}}
  %0 = cube.constant #cube.zero : !cube.ptr<tensor<2xi32>>
  return
}
