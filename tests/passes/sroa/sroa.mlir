// RUN: irkit opt %s -p sroa | filecheck %s

func.func private @keep(memref<2xi32>)

// CHECK-LABEL: func @through_a_view
// CHECK:      %grid.1 = memref.alloca() : memref<f32>
// CHECK-NEXT: %grid.4 = memref.alloca() : memref<f32>
// CHECK-NEXT: memref.store %x, %grid.1[]
// CHECK-NEXT: memref.store %y, %grid.4[]
// CHECK-NEXT: memref.load %grid.4[]
func.func @through_a_view(%x: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %grid = memref.alloca() : memref<2x3xf32>
  %row = memref.subview %grid[1, 0] [1, 3] [1, 1] : memref<2x3xf32> to memref<3xf32, strided<[1], offset: 3>>
  memref.store %x, %grid[%c0, %c1] : memref<2x3xf32>
  memref.store %y, %row[%c1] : memref<3xf32, strided<[1], offset: 3>>
  %0 = memref.load %grid[%c1, %c1] : memref<2x3xf32>
  return %0 : f32
}

// CHECK-LABEL: func @left_alone
// CHECK: %indexed = memref.alloca() : memref<2xi32>
// CHECK: %passed = memref.alloca() : memref<2xi32>
// CHECK: %overlapped = memref.alloca() : memref<2xi32>
func.func @left_alone(%i: index, %x: i32, %pair: vector<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %indexed = memref.alloca() : memref<2xi32>
  %passed = memref.alloca() : memref<2xi32>
  %overlapped = memref.alloca() : memref<2xi32>
  memref.store %x, %indexed[%c0] : memref<2xi32>
  memref.store %x, %indexed[%i] : memref<2xi32>
  memref.store %x, %passed[%c0] : memref<2xi32>
  call @keep(%passed) : (memref<2xi32>) -> ()
  memref.store %x, %overlapped[%c1] : memref<2xi32>
  vector.store %pair, %overlapped[%c0] : memref<2xi32>, vector<2xi32>
  return
}

// CHECK-LABEL: func @struct
// CHECK:      %s.0 = llvm.alloca %one x i8
// CHECK-NEXT: %s.16 = llvm.alloca %one x f64
// CHECK-NEXT: llvm.store %tag, %s.0
// CHECK-NEXT: llvm.store %x, %s.16
// CHECK-NEXT: llvm.load %s.16
llvm.func @struct(%tag: i8, %x: f64) -> f64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %s = llvm.alloca %one x !llvm.struct<(i8, array<2 x f64>)> : (i32) -> !llvm.ptr
  llvm.store %tag, %s : i8, !llvm.ptr
  %0 = llvm.getelementptr inbounds %s[0, 1, %one] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, array<2 x f64>)>
  llvm.store %x, %0 : f64, !llvm.ptr
  %1 = llvm.getelementptr %s[16] : (!llvm.ptr) -> !llvm.ptr, i8
  %2 = llvm.load %1 : !llvm.ptr -> f64
  llvm.return %2 : f64
}
