// RUN: irkit opt %s -p merge-copies --check-each | filecheck %s

// CHECK-LABEL: func @element
// CHECK-NEXT: %[[FROM:.*]] = memref.subview %a[%i, %i] [1, 1] [1, 1]
// CHECK-NEXT: memref.copy %[[FROM]], %b
// CHECK-NEXT: return
func.func @element(%a: memref<4x4xf32>, %b: memref<f32>, %i: index) {
  %0 = memref.load %a[%i, %i] : memref<4x4xf32>
  memref.store %0, %b[] : memref<f32>
  return
}

// Rows that may overlap in part have no copy.
// CHECK-LABEL: func @rows
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.subview %a[%i] [4] [1]
// CHECK-NEXT: memref.subview %fresh[%j] [4] [1]
// CHECK-NEXT: memref.copy
// CHECK-NEXT: vector.load
// CHECK-NEXT: vector.store
func.func @rows(%a: memref<8xi32>, %i: index, %j: index) {
  %fresh = memref.alloc() : memref<8xi32>
  %0 = vector.load %a[%i] : memref<8xi32>, vector<4xi32>
  vector.store %0, %fresh[%j] : memref<8xi32>, vector<4xi32>
  %1 = vector.load %a[%i] : memref<8xi32>, vector<4xi32>
  vector.store %1, %a[%j] : memref<8xi32>, vector<4xi32>
  return
}

// CHECK-LABEL: func @bytes
// CHECK:      %[[SIZE:.*]] = llvm.mlir.constant(12 : i64)
// CHECK-NEXT: "llvm.intr.memmove"(%q, %p, %[[SIZE]])
// CHECK:      "llvm.intr.memcpy"(%local, %p,
// CHECK-NEXT: llvm.load %p : !llvm.ptr -> i24
// CHECK-NEXT: llvm.store
// CHECK-NEXT: llvm.load volatile
llvm.func @bytes(%p: !llvm.ptr, %q: !llvm.ptr, %one: i32) {
  %local = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %0 = llvm.load %p : !llvm.ptr -> !llvm.array<3 x i32>
  llvm.store %0, %q : !llvm.array<3 x i32>, !llvm.ptr
  %1 = llvm.load %p : !llvm.ptr -> i64
  llvm.store %1, %local : i64, !llvm.ptr
  %2 = llvm.load %p : !llvm.ptr -> i24
  llvm.store %2, %q : i24, !llvm.ptr
  %3 = llvm.load volatile %p : !llvm.ptr -> i32
  llvm.store %3, %q : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: func @left_alone
// CHECK-NOT: memref.copy
func.func @left_alone(%c: i1, %a: memref<i32>, %b: memref<i32>, %x: i32) -> i32 {
  %overwritten = memref.load %a[] : memref<i32>
  scf.if %c {
    memref.store %x, %a[] : memref<i32>
  }
  memref.store %overwritten, %b[] : memref<i32>
  %used_twice = memref.load %a[] : memref<i32>
  memref.store %used_twice, %b[] : memref<i32>
  return %used_twice : i32
}
