// RUN: irkit opt %s | irkit opt - --generic | irkit opt - | filecheck %s

// CHECK: memref.global "private" constant @table : memref<2x2xi32> = dense<{{\[\[}}1, 2], [3, 4]]> {alignment = 64 : i64}
memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]> {alignment = 64}
// CHECK: memref.global @scratch : memref<4xf32> = uninitialized
memref.global @scratch : memref<4xf32> = uninitialized
memref.global "private" @"defined elsewhere" : memref<4xf32>
memref.global @scalar : memref<f64> = dense<1.5>

func.func @memory(%n: index, %i: index, %x: f32, %other: memref<?x4xf32, strided<[?, 2], offset: 3>>) {
  // CHECK: %a = memref.alloc(%n) {alignment = 64 : i64} : memref<?x4xf32>
  %a = memref.alloc(%n) {alignment = 64} : memref<?x4xf32>
  %b = memref.alloca() : memref<f32>
  // CHECK: memref.alloc()[%n] :
  %placed = memref.alloc()[%n] : memref<4xf32, strided<[1], offset: ?>, 3>
  %v = memref.load %a[%i, %i] {nontemporal = true, alignment = 16} : memref<?x4xf32>
  // CHECK: memref.store %x, %b[] : memref<f32>
  memref.store %x, %b[] : memref<f32>
  memref.copy %a, %other : memref<?x4xf32> to memref<?x4xf32, strided<[?, 2], offset: 3>>
  %g = memref.get_global @table : memref<2x2xi32> {note}
  // CHECK: memref.atomic_rmw maxnumf %x, %a[%i, %i] : (f32, memref<?x4xf32>) -> f32
  %old = memref.atomic_rmw maxnumf %x, %a[%i, %i] : (f32, memref<?x4xf32>) -> f32
  memref.dealloc %a : memref<?x4xf32>
  return
}

func.func @views(%n: index, %i: index, %a: memref<?x4xf32>, %t: memref<2x3x4xf32>, %one: memref<1x1xi8>) {
  %loose = memref.cast %a : memref<?x4xf32> to memref<?x?xf32>
  %unranked = memref.cast %a : memref<?x4xf32> to memref<*xf32>
  // CHECK: memref.subview %a[%i, 1] [1, 2] [1, %n] {note} :
  %row = memref.subview %a[%i, 1] [1, 2] [1, %n] {note}
      : memref<?x4xf32> to memref<2xf32, strided<[?], offset: ?>>
  // CHECK: memref.reinterpret_cast %a to offset: [0], sizes: [%n, 2], strides: [2, 1] :
  %pairs = memref.reinterpret_cast %a to offset: [0], sizes: [%n, 2], strides: [2, 1]
      : memref<?x4xf32> to memref<?x2xf32>
  // CHECK: output_shape [%n, 2, 4] : memref<?x4xf32> into memref<?x2x4xf32>
  %split = memref.expand_shape %a [[0, 1], [2]] output_shape [%n, 2, 4]
      : memref<?x4xf32> into memref<?x2x4xf32>
  %merged = memref.collapse_shape %t [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
  // CHECK: memref.collapse_shape %one [] :
  %scalar = memref.collapse_shape %one [] : memref<1x1xi8> into memref<i8>
  %again = memref.expand_shape %scalar [] output_shape [1] : memref<i8> into memref<1xi8>
  return
}

func.func @metadata(%i: index, %a: memref<?xf32>, %unranked: memref<*xf32>) {
  %size = memref.dim {note} %a, %i : memref<?xf32>
  %rank = memref.rank %unranked : memref<*xf32>
  %buffer, %offset, %length, %stride = memref.extract_strided_metadata %a
      : memref<?xf32> -> memref<f32>, index, index, index
  %address = memref.extract_aligned_pointer_as_index %a : memref<?xf32> -> index
  // CHECK: memref.assume_alignment %a, 16 : memref<?xf32>
  %aligned = memref.assume_alignment %a, 16 : memref<?xf32>
  return
}
