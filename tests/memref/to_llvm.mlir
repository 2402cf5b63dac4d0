// RUN: irkit opt %s --split-input-file --verify-diagnostics -p convert-to-llvm | filecheck %s

// What the type states is a constant, and the parameter for it goes unused.
// CHECK-LABEL: llvm.func @static_strides
// CHECK-SAME: (%{{.*}}: !llvm.ptr, %[[ALIGNED:.*]]: !llvm.ptr, %{{.*}}: i64, %{{.*}}: i64, %{{.*}}: i64, %i: i64)
// CHECK-NEXT: %[[THREE:.*]] = llvm.mlir.constant(3 : i64)
// CHECK-NEXT: %[[STEP:.*]] = llvm.mul %i, %[[THREE]]
// CHECK-NEXT: %[[FIVE:.*]] = llvm.mlir.constant(5 : i64)
// CHECK-NEXT: %[[POSITION:.*]] = llvm.add %[[STEP]], %[[FIVE]]
// CHECK-NEXT: llvm.getelementptr inbounds %[[ALIGNED]][%[[POSITION]]]
// CHECK-NEXT: llvm.load
func.func @static_strides(%a: memref<4xf32, strided<[3], offset: 5>>, %i: index) -> f32 {
  %x = memref.load %a[%i] : memref<4xf32, strided<[3], offset: 5>>
  return %x : f32
}

// CHECK-LABEL: llvm.func @alignments
// CHECK: llvm.alloca %{{.*}} x f32 {alignment = 128 : i64}
// CHECK: llvm.call @malloc
// CHECK: llvm.call @aligned_alloc
func.func @alignments() {
  %stack = memref.alloca() {alignment = 128} : memref<4xf32>
  %plain = memref.alloc() : memref<4xf32>
  %vectors = memref.alloc() : memref<4xvector<16xf32>>
  return
}

// CHECK-LABEL: llvm.func @contiguous_copy
// CHECK: llvm.intr.memmove
func.func @contiguous_copy(%a: memref<?x4xf32>, %b: memref<?x4xf32, strided<[4, 1], offset: ?>>) {
  memref.copy %a, %b : memref<?x4xf32> to memref<?x4xf32, strided<[4, 1], offset: ?>>
  return
}

// -----

func.func @unranked(%a: memref<4xf32>) {
  // expected-error @below {{memref<*xf32> cannot be lowered, since it has no rank}}
  %unranked = memref.cast %a : memref<4xf32> to memref<*xf32>
  return
}

// -----

module attributes {irkit.index_width = 32} {
  func.func @too_large() {
    // expected-error @below {{4294967296 does not fit in 32 bits}}
    %a = memref.alloc() : memref<4294967296xi8>
    return
  }
}
