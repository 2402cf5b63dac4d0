// RUN: irkit opt %s -p canonicalize --check-each | filecheck %s

// CHECK-LABEL: @known_sizes
// CHECK-DAG: %[[FOUR:.*]] = arith.constant 4 : index
// CHECK-DAG: %[[TWO:.*]] = arith.constant 2 : index
// CHECK-NOT: memref.dim
// CHECK: return %n, %[[FOUR]], %m, %[[TWO]]
func.func @known_sizes(%n: index, %m: index, %a: memref<?x?xf32>) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %new = memref.alloc(%n) : memref<?x4xf32>
  %rows = memref.dim %new, %c0 : memref<?x4xf32>
  %columns = memref.dim %new, %c1 : memref<?x4xf32>
  %row = memref.subview %a[0, 0] [1, %m] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1]>>
  %length = memref.dim %row, %c0 : memref<?xf32, strided<[1]>>
  %rank = memref.rank %a : memref<?x?xf32>
  return %rows, %columns, %length, %rank : index, index, index, index
}

// CHECK-LABEL: @axis_that_is_not_there
// CHECK: memref.dim
func.func @axis_that_is_not_there(%a: memref<4xf32>) -> index {
  %c5 = arith.constant 5 : index
  %size = memref.dim %a, %c5 : memref<4xf32>
  return %size : index
}

// CHECK-LABEL: @views_that_do_nothing
// CHECK-NEXT: return %a
func.func @views_that_do_nothing(%a: memref<6xf32>) -> memref<6xf32> {
  %loose = memref.cast %a : memref<6xf32> to memref<?xf32>
  %tight = memref.cast %loose : memref<?xf32> to memref<6xf32>
  %whole = memref.subview %tight[0] [6] [1] : memref<6xf32> to memref<6xf32>
  %split = memref.expand_shape %whole [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>
  %merged = memref.collapse_shape %split [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  memref.copy %merged, %a : memref<6xf32> to memref<6xf32>
  return %merged : memref<6xf32>
}

// CHECK-LABEL: @constant_sizes
// CHECK-NEXT: %[[NEW:.*]] = memref.alloca(%n) {alignment = 32 : i64} : memref<3x?xi32>
// CHECK-NEXT: memref.store %x, %[[NEW]][%i, %i] : memref<3x?xi32>
// CHECK-NEXT: memref.load %[[NEW]]
func.func @constant_sizes(%n: index, %i: index, %x: i32) -> i32 {
  %c3 = arith.constant 3 : index
  %new = memref.alloca(%c3, %n) {alignment = 32} : memref<?x?xi32>
  memref.store %x, %new[%i, %i] : memref<?x?xi32>
  %y = memref.load %new[%i, %i] : memref<?x?xi32>
  return %y : i32
}

// CHECK-LABEL: @constant_slice
// CHECK-NEXT: %[[ROW:.*]] = memref.subview %a[2, 0] [1, 2] [1, 2] : memref<4x8xi32> to memref<2xi32, strided<[2], offset: 16>>
// CHECK-NEXT: memref.load %[[ROW]]
func.func @constant_slice(%a: memref<4x8xi32>, %i: index) -> i32 {
  %c2 = arith.constant 2 : index
  %row = memref.subview %a[%c2, 0] [1, %c2] [1, %c2] : memref<4x8xi32> to memref<?xi32, strided<[?], offset: ?>>
  %x = memref.load %row[%i] : memref<?xi32, strided<[?], offset: ?>>
  return %x : i32
}

// These are undefined if they run, but as constants they would not even verify.
// CHECK-LABEL: @constants_out_of_range
// CHECK: memref.alloc(%negative)
// CHECK: memref.subview %a[%far]
func.func @constants_out_of_range(%a: memref<4xi32>) -> (memref<?xi32>, memref<2xi32, strided<[1], offset: ?>>) {
  %negative = arith.constant -1 : index
  %far = arith.constant 9 : index
  %new = memref.alloc(%negative) : memref<?xi32>
  %view = memref.subview %a[%far] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  return %new, %view : memref<?xi32>, memref<2xi32, strided<[1], offset: ?>>
}

// With a static 1 for its first size too, MLIR would take the first axis for the one left out.
// CHECK-LABEL: @unclear_axes
// CHECK: [%c1, 2, 1]
func.func @unclear_axes(%a: memref<?x2x?xi8, strided<[?, 12, ?]>>) -> memref<?x2xi8, strided<[?, 12]>> {
  %c1 = arith.constant 1 : index
  %view = memref.subview %a[0, 0, 0] [%c1, 2, 1] [1, 1, 1]
      : memref<?x2x?xi8, strided<[?, 12, ?]>> to memref<?x2xi8, strided<[?, 12]>>
  return %view : memref<?x2xi8, strided<[?, 12]>>
}

// CHECK-LABEL: @never_read
// CHECK-NEXT: return
func.func @never_read(%a: memref<4xi32>, %i: index, %x: i32) {
  %new = memref.alloc() : memref<4xi32>
  memref.store %x, %new[%i] : memref<4xi32>
  memref.copy %a, %new : memref<4xi32> to memref<4xi32>
  memref.dealloc %new : memref<4xi32>
  return
}

// CHECK-LABEL: @copied_from
// CHECK: memref.store
// CHECK: memref.copy
func.func @copied_from(%a: memref<i32>, %x: i32) {
  %new = memref.alloca() : memref<i32>
  memref.store %x, %new[] : memref<i32>
  memref.copy %new, %a : memref<i32> to memref<i32>
  return
}

// CHECK-LABEL: func.func @last_load_dies
// CHECK-NEXT: return
func.func @last_load_dies(%x: i32, %i: index) {
  %slots = memref.alloca() : memref<4xi32>
  memref.store %x, %slots[%i] : memref<4xi32>
  memref.store %x, %slots[%i] : memref<4xi32>
  memref.store %x, %slots[%i] : memref<4xi32>
  %unused = memref.load %slots[%i] : memref<4xi32>
  return
}
