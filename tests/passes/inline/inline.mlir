// RUN: irkit opt %s --split-input-file --check-each -p inline | filecheck %s

// CHECK-NOT: @absolute
func.func private @absolute(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %negative = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %negative, ^negate, ^keep
^negate:
  %negated = arith.subi %zero, %x : i32
  return %negated : i32
^keep:
  return %x : i32
}

// CHECK-LABEL: @several_blocks
// CHECK-NEXT: %own = memref.alloca
// CHECK: ^[[TAIL:.*]](%first: i32):
// CHECK-NEXT: scf.if
// CHECK-NEXT: %second = scf.execute_region -> i32
// CHECK: cf.cond_br
// CHECK-NOT: call
func.func @several_blocks(%x: i32, %y: i32, %c: i1) -> i32 {
  %first = call @absolute(%x) : (i32) -> i32
  %own = memref.alloca() : memref<i32>
  %r = scf.if %c -> i32 {
    %second = func.call @absolute(%y) : (i32) -> i32
    scf.yield %second : i32
  } else {
    scf.yield %first : i32
  }
  return %r : i32
}

// -----

func.func private @scratch(%x: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  %y = memref.load %slot[] : memref<i32>
  return %y : i32
}

func.func private @dynamic(%n: index) {
  %slots = memref.alloca(%n) : memref<?xi32>
  return
}

func.func private @huge() {
  %slots = memref.alloca() : memref<262144xi32>
  return
}

// CHECK-LABEL: @stack
// CHECK-NEXT: memref.alloca() : memref<i32>
// CHECK: scf.for
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.load
// CHECK-NEXT: func.call @dynamic
// CHECK: call @huge
// CHECK: scf.parallel
// CHECK-NEXT: func.call @scratch
func.func @stack(%x: i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c2 {
    %0 = func.call @scratch(%x) : (i32) -> i32
    func.call @dynamic(%c2) : (index) -> ()
  }
  call @huge() : () -> ()
  scf.parallel (%i) = (%c0) to (%c2) step (%c2) {
    %0 = func.call @scratch(%x) : (i32) -> i32
    scf.reduce
  }
  return
}

// -----

func.func @leaf() {
  return
}

func.func private @marked() attributes {no_inline} {
  return
}

// CHECK-LABEL: func.func private @recursive
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.constant false
// CHECK-NEXT: call @recursive
func.func private @recursive(%c: i1) {
  call @leaf() : () -> ()
  scf.if %c {
    %false = arith.constant false
    func.call @recursive(%false) : (i1) -> ()
  }
  return
}

// CHECK-LABEL: @refused
// CHECK-NEXT: call @marked
// CHECK-NEXT: call @leaf() {no_inline}
// CHECK-NEXT: call @recursive
// CHECK-NEXT: return
func.func @refused(%c: i1) {
  call @marked() : () -> ()
  call @leaf() {no_inline} : () -> ()
  call @leaf() : () -> ()
  call @recursive(%c) : (i1) -> ()
  return
}

// -----

llvm.func internal @checked(%x: i64, %c: i1) -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  llvm.store %x, %slot : i64, !llvm.ptr
  llvm.cond_br %c, ^good, ^bad
^good:
  %y = llvm.load %slot : !llvm.ptr -> i64
  llvm.return %y : i64
^bad:
  llvm.unreachable
}

// CHECK-LABEL: func.func @mixed
// CHECK-NEXT: llvm.mlir.constant(1 : i32)
// CHECK-NEXT: llvm.alloca
// CHECK-NEXT: unrealized_conversion_cast
// CHECK: llvm.br
// CHECK: llvm.unreachable
// CHECK-NOT: llvm.call
// CHECK: return
func.func @mixed(%x: index, %c: i1) -> index {
  %0 = builtin.unrealized_conversion_cast %x : index to i64
  %1 = llvm.call @checked(%0, %c) : (i64, i1) -> i64
  %2 = builtin.unrealized_conversion_cast %1 : i64 to index
  return %2 : index
}

// -----

llvm.func @declared(!llvm.ptr)

llvm.func weak @replaceable() {
  llvm.return
}

llvm.func @copies(%p: !llvm.ptr {llvm.byval = i32}) {
  llvm.return
}

llvm.func @other_cpu() attributes {passthrough = [["target-cpu", "skylake"]]} {
  llvm.return
}

llvm.func @forwards(%p: !llvm.ptr) {
  llvm.call tail @declared(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @llvm_rules
// CHECK-NEXT: llvm.call @replaceable
// CHECK-NEXT: llvm.call @copies
// CHECK-NEXT: llvm.call @other_cpu
// CHECK-NEXT: llvm.call @declared
llvm.func @llvm_rules(%p: !llvm.ptr) {
  llvm.call @replaceable() : () -> ()
  llvm.call @copies(%p) : (!llvm.ptr {llvm.byval = i32}) -> ()
  llvm.call @other_cpu() : () -> ()
  llvm.call @forwards(%p) : (!llvm.ptr) -> ()
  llvm.return
}
