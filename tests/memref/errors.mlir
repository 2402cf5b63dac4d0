// RUN: irkit opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @below {{needs 1 size for memref<?xf32>, but has 0}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 1 symbol}}
  %0 = memref.alloc() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{power of two, not 24}}
  %0 = memref.alloca() {alignment = 24} : memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<4x4xf32>, %i: index) {
  // expected-error @below {{needs one index for each axis of memref<4x4xf32>, but has 1}}
  %0 = memref.load %a[%i] : memref<4x4xf32>
  return
}

// -----

func.func @f(%a: memref<f32>, %i: index) {
  // expected-error @below {{needs a memref with axes}}
  %0 = memref.dim %a, %i : memref<f32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @below {{needs one shape}}
  memref.copy %a, %b : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xi32>) {
  // expected-error @below {{needs one element type}}
  memref.copy %a, %b : memref<4xf32> to memref<4xi32>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{cannot turn memref<4xf32> into memref<5xf32>}}
  %0 = memref.cast %a : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{cannot turn}}
  %0 = memref.cast %a : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{cannot change the element type}}
  %0 = memref.cast %a : memref<4xf32> to memref<4xi32>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{cannot change the memory space}}
  %0 = memref.cast %a : memref<4xf32> to memref<4xf32, 1>
  return
}

// -----

func.func @f(%a: memref<8xf32>) {
  // expected-error @below {{gives memref<2xf32, strided<[3], offset: 1>>}}
  %0 = memref.subview %a[1] [2] [3] : memref<8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%a: memref<2x8xf32>) {
  // expected-error @below {{less any axes of size 1}}
  %0 = memref.subview %a[0, 0] [2, 8] [1, 1] : memref<2x8xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%a: memref<8xf32>) {
  // expected-error @below {{reaches index 9 on axis 0, whose size is 8}}
  %0 = memref.subview %a[0] [4] [3] : memref<8xf32> to memref<4xf32, strided<[3]>>
  return
}

// -----

func.func @f(%a: memref<8x8xf32>) {
  // expected-error @below {{needs 2 offsets, but has 1}}
  %0 = memref.subview %a[0] [4] [1] : memref<8x8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<8xf32>) {
  // expected-error @below {{cannot have the offset or size -1}}
  %0 = memref.subview %a[-1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: -1>>
  return
}

// -----

func.func @f(%a: memref<8xf32>) {
  // expected-error @below {{lists 2 where memref<4xf32> has 1}}
  %0 = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [2] : memref<8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<2x3xf32>) {
  // expected-error @below {{do not make that of their axis}}
  %0 = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32> into memref<5xf32>
  return
}

// -----

func.func @f(%a: memref<2x3xf32>) {
  // expected-error @below {{once, in order}}
  %0 = memref.collapse_shape %a [[1, 0]] : memref<2x3xf32> into memref<6xf32>
  return
}

// -----

func.func @f(%a: memref<2x3xf32, strided<[4, 1]>>) {
  // expected-error @below {{which are not contiguous}}
  %0 = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32, strided<[4, 1]>> into memref<6xf32, strided<[1]>>
  return
}

// -----

func.func @f(%a: memref<2xf32>) {
  // expected-error @below {{must be 1}}
  %0 = memref.collapse_shape %a [] : memref<2xf32> into memref<f32>
  return
}

// -----

func.func @f(%a: memref<6xf32, strided<[2]>>) {
  // expected-error @below {{gives memref<2x3xf32, strided<[6, 2]>>}}
  %0 = memref.expand_shape %a [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[2]>> into memref<2x3xf32>
  return
}

// -----

func.func @f(%a: memref<6xf32>) {
  // expected-error @below {{output shape that is not that of}}
  %0 = memref.expand_shape %a [[0, 1]] output_shape [3, 2] : memref<6xf32> into memref<2x3xf32>
  return
}

// -----

func.func @f(%a: memref<i32>, %x: i32) {
  // expected-error @below {{cannot apply 'addf' to i32}}
  %0 = memref.atomic_rmw addf %x, %a[] : (i32, memref<i32>) -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{which is not a 'memref.global'}}
  %0 = memref.get_global @f : memref<2xi32>
  return
}

// -----

memref.global @g : memref<2xi32> = uninitialized
func.func @f() {
  // expected-error @below {{but @g is memref<2xi32>}}
  %0 = memref.get_global @g : memref<3xi32>
  return
}

// -----

// expected-error @below {{needs a static shape}}
memref.global @g : memref<?xi32>

// -----

// expected-error @below {{starts as elements of tensor<2xi32>}}
"memref.global"() <{sym_name = "g", type = memref<2xi32>, initial_value = dense<1> : tensor<3xi32>}> : () -> ()
