// RUN: irkit opt %s --split-input-file --verify-diagnostics

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{cannot have the ordering 'release'}}
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  // expected-error @+1 {{cannot have the ordering 'acquire'}}
  llvm.store %a, %p atomic acquire {alignment = 4} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{is atomic, so it needs an alignment}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{cannot access i24 atomically}}
  %0 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i24
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{has the alignment 3}}
  %0 = llvm.load %p {alignment = 3} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  // expected-error @+1 {{cannot apply 'fadd' to i32}}
  %0 = llvm.atomicrmw fadd %p, %a monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  // expected-error @+1 {{cannot have the ordering 'release' on failure}}
  %0 = llvm.cmpxchg %p, %a, %a seq_cst release : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{needs at least the ordering 'acquire'}}
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @f(%a: index) {
  // expected-error @+1 {{cannot work on index}}
  %0 = llvm.add %a, %a : index
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{needs numbers of the same total width}}
  %0 = llvm.bitcast %a : i32 to f64
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{is not a constant of type i32}}
  %0 = llvm.mlir.constant(1.0 : f64) : i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  // expected-error @+1 {{with a value as its index}}
  %0 = llvm.getelementptr %p[0, %a] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32)>) {
  // expected-error @+1 {{has no member 1}}
  %0 = llvm.extractvalue %s[1] : !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%v: vector<2xi8>) {
  // expected-error @+1 {{picks lane 4, but its operands have 4}}
  %0 = llvm.shufflevector %v, %v [4] : vector<2xi8>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{which is not an 'llvm.func' of this module}}
  llvm.call @missing() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{passes 0 values to @f, which takes 1}}
  llvm.call @f() : () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{which is not an LLVM global or function}}
  %0 = llvm.mlir.addressof @missing : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{needs a name that starts with 'llvm.'}}
  llvm.call_intrinsic "sqrt"() : () -> ()
  llvm.return
}

// -----

// expected-error @+1 {{has no body, so its linkage must be}}
llvm.func internal @f()

// -----

// expected-error @+1 {{is not a constant of type !llvm.array<3 x i32>}}
llvm.mlir.global @g(dense<[1, 2]> : tensor<2xi32>) : !llvm.array<3 x i32>

// -----

// expected-error @+1 {{at most one result}}
llvm.func @f() -> (i32, i32)
