// RUN: irkit opt %s --split-input-file --verify-diagnostics -p convert-cube-to-llvm | filecheck %s

// CHECK-LABEL: @each_kind
func.func @each_kind() {
  // CHECK-NEXT: llvm.mlir.constant(-5 : i16) : i16
  %signed = cube.constant -5 : si16
  // CHECK-NEXT: llvm.mlir.constant(-1 : i32) : i32
  %unsigned = cube.constant 4294967295 : ui32
  // CHECK-NEXT: llvm.mlir.constant(7 : i8) : i8
  %signless = cube.constant 7 : i8
  // CHECK-NEXT: llvm.mlir.constant(true) : i1
  %bool = cube.constant true
  // CHECK-NEXT: llvm.mlir.constant(4294967296 : i64) : i64
  %index = cube.constant 4294967296 : index
  // CHECK-NEXT: llvm.mlir.constant(1.500000e+00 : bf16) : bf16
  %brain = cube.constant 1.5 : bf16
  // CHECK-NEXT: llvm.mlir.constant(48 : i8) : i8
  %e4m3 = cube.constant 0.5 : f8E4M3FN
  // CHECK-NEXT: llvm.mlir.constant(dense<[1, -1]> : vector<2xi8>) : vector<2xi8>
  %lanes = cube.constant dense<[1, 255]> : vector<2xui8>
  // CHECK-NEXT: llvm.mlir.zero : vector<4xf32>
  %none = cube.constant #cube.zero : vector<4xf32>
  // CHECK-NEXT: llvm.mlir.zero : !llvm.ptr
  %null = cube.constant #cube.zero : !cube.ptr<ui32>
  // CHECK-NEXT: llvm.mlir.zero : i8
  %zero = cube.constant #cube.zero : f8E5M2
  return
}

// -----

module attributes {irkit.index_width = 32} {
  // CHECK-LABEL: @narrow_index
  func.func @narrow_index(%p: !cube.ptr<index>) {
    // CHECK: llvm.mlir.constant(2147483647 : i32) : i32
    %largest = cube.constant 2147483647 : index
    // CHECK: llvm.store {{.*}} atomic release {alignment = 4 : i64} : i32
    cube.atomic_store release %p, %largest : !cube.ptr<index>
    return
  }
}

// -----

module attributes {irkit.index_width = 32} {
  func.func @out_of_range() {
    // expected-error @below {{holds 4294967296, which is out of range for a 32-bit index}}
    %large = cube.constant 4294967296 : index
    return
  }
}
