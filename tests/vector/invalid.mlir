// RUN: irkit opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<2x2xf32>) {
  // expected-error @below {{must be a one-dimensional vector of fixed size, but is vector<2x2xf32>}}
  %0 = vector.extract %v[0, 0] : f32 from vector<2x2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{must be a one-dimensional vector of fixed size, but is vector<f32>}}
  %0 = vector.broadcast %x : f32 to vector<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be a one-dimensional vector of fixed size and index lanes}}
  %0 = vector.step : vector<[4]xindex>
  return
}

// -----

func.func @f(%v: vector<2x2xf32>) {
  // expected-error @below {{prints numbers and one-dimensional vectors of them}}
  vector.print %v : vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{has the position 4, which is outside vector<4xf32>}}
  %0 = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{has 2 positions, but vector<4xf32> has one dimension}}
  %0 = vector.extract %v[0, 0] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%x: f64, %v: vector<4xf32>) {
  // expected-error @below {{reaches a f32 at its position in vector<4xf32>, not a f64}}
  %0 = vector.insert %x, %v[0] : f64 into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @below {{cannot broadcast vector<2xf32> to vector<4xf32>}}
  %0 = vector.broadcast %v : vector<2xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{needs one operand for each lane of vector<4xf32>, but has 1}}
  %0 = vector.from_elements %x : vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{picks lane 8, but its operands have 8 lanes}}
  %0 = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot make vector<4xi16> from the 128 bits}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<4xi16>
  return
}

// -----

func.func @f(%v: vector<4xindex>) {
  // expected-error @below {{cannot reinterpret an index}}
  %0 = vector.bitcast %v : vector<4xindex> to vector<4xi64>
  return
}

// -----

func.func @f(%v: vector<4xi32>) {
  // expected-error @below {{and float lanes, but is vector<4xi32>}}
  %0 = vector.fma %v, %v, %v : vector<4xi32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot combine f32 lanes by 'xor'}}
  %0 = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs one size from 0 to 4, but has [5]}}
  %0 = vector.constant_mask [5] : vector<4xi1>
  return
}

// -----

func.func @f(%k: vector<2xi1>, %v: vector<4xf32>) {
  // expected-error @below {{cannot mask vector<4xf32> by vector<2xi1>}}
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

func.func @f(%k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{no other op can be masked}}
  %0 = vector.mask %k { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{needs a stride of 1 on the last axis}}
  %0 = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf64>, %i: index) {
  // expected-error @below {{cannot reach the lanes of vector<4xf32> in memref<8xf64>}}
  %0 = vector.load %m[%i] : memref<8xf64>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>, %i: index, %v: vector<4xf32>) {
  // expected-error @below {{needs one index for each axis}}
  vector.store %v, %m[%i] : memref<8x8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %k: vector<2xi1>, %v: vector<4xf32>) {
  // expected-error @below {{operand 'mask' must be vector<4xi1>}}
  vector.maskedstore %m[%i], %k, %v : memref<8xf32>, vector<2xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %n: vector<2xi32>, %k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{needs an offset for each lane}}
  vector.scatter %m[%i][%n], %k, %v : memref<8xf32>, vector<2xi32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{takes neither a value nor punctuation together with a string}}
  vector.print str "a" punctuation <comma>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{a mask has one dimension, so it takes one count}}
  %0 = vector.create_mask %i, %i : vector<2x2xi1>
  return
}
