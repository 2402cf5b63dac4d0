// RUN: irkit opt %s --split-input-file --check-each -p remove-dead-values | filecheck %s

// CHECK: func.func private @inner(%kept: i32 {test.kept}) -> i32 {
// CHECK-NEXT: return %kept : i32
func.func private @inner(%a: i32 {test.dropped}, %kept: i32 {test.kept}) -> (i32, i32) {
  %0 = arith.muli %a, %a : i32
  return %0, %kept : i32, i32
}

// A value that only goes round the recursion is dead.
// CHECK: func.func private @recursive(%c: i1) {
func.func private @recursive(%c: i1, %around: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %false = arith.constant false
    %0 = func.call @recursive(%false, %around) : (i1, i32) -> i32
    scf.yield %0 : i32
  } else {
    scf.yield %around : i32
  }
  return %r : i32
}

// CHECK: func.func private @address_taken(%unused: i32)
func.func private @address_taken(%unused: i32) {
  return
}

// CHECK: func.func @main(%x: i32, %y: i32, %c: i1) -> i32 {
// CHECK-NEXT: %second = call @inner(%y) : (i32) -> i32
// CHECK-NEXT: call @recursive(%c) : (i1) -> ()
func.func @main(%x: i32, %y: i32, %c: i1) -> i32 {
  %sum = arith.addi %x, %y : i32
  %first, %second = call @inner(%sum, %y) : (i32, i32) -> (i32, i32)
  %0 = call @recursive(%c, %first) : (i1, i32) -> i32
  call @address_taken(%x) : (i32) -> ()
  %f = constant @address_taken : (i32) -> ()
  call_indirect %f(%x) : (i32) -> ()
  return %second : i32
}

// -----

// CHECK: llvm.func internal @local() {
llvm.func internal @local(%x: i32) -> i32 {
  llvm.return %x : i32
}

// CHECK: llvm.func internal @tail_called(%x: i32) -> i32
llvm.func internal @tail_called(%x: i32) -> i32 {
  %0 = llvm.mlir.constant(0 : i32) : i32
  llvm.return %0 : i32
}

// CHECK: llvm.call @local() : () -> ()
llvm.func @main(%x: i32) -> i32 {
  %0 = llvm.call @local(%x) : (i32) -> i32
  %1 = llvm.call musttail @tail_called(%x) : (i32) -> i32
  llvm.return %1 : i32
}
