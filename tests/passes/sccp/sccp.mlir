// RUN: irkit opt %s --split-input-file --allow-unregistered-dialect --check-each -p sccp | filecheck %s

// The edge that would change %x is never taken, which is only known if %x does not change.
// CHECK-LABEL: @optimistic_loop
// CHECK: %same = arith.constant true
// CHECK: %[[Y:y.*]] = arith.constant 1 : i32
// CHECK: return %[[Y]] : i32
func.func @optimistic_loop(%again: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^latch(%x : i32), ^change
^change:
  %other = arith.addi %x, %one : i32
  cf.br ^latch(%other : i32)
^latch(%y: i32):
  cf.cond_br %again, ^head(%y : i32), ^exit
^exit:
  return %y : i32
}

// -----

// CHECK-LABEL: @regions
// CHECK: %chosen = arith.constant 2 : index
// CHECK: %no_trip = arith.constant 1 : index
// CHECK: %one_trip = arith.constant 5 : index
// CHECK: %ended = arith.constant 7 : index
// CHECK: %[[MANY:many.*]] = scf.for
// CHECK: return %chosen, %no_trip, %one_trip, %ended, %[[MANY]]
func.func @regions(%n: index) -> (index, index, index, index, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %false = arith.constant false
  %chosen = scf.if %false -> index {
    scf.yield %n : index
  } else {
    scf.yield %c2 : index
  }
  %no_trip = scf.for %i = %c2 to %c1 step %c1 iter_args(%a = %c1) -> index {
    scf.yield %n : index
  }
  %one_trip = scf.for %i = %c1 to %c2 step %c1 iter_args(%b = %n) -> index {
    scf.yield %c5 : index
  }
  %ended = scf.while (%c = %c7) : (index) -> index {
    %more = arith.cmpi ult, %c, %c5 : index
    scf.condition(%more) %c : index
  } do {
  ^body(%d: index):
    scf.yield %n : index
  }
  %many = scf.for %i = %c1 to %c5 step %c1 iter_args(%e = %c1) -> index {
    %next = arith.addi %e, %c1 : index
    scf.yield %next : index
  }
  return %chosen, %no_trip, %one_trip, %ended, %many : index, index, index, index, index
}

// -----

// CHECK-LABEL: func.func private @square
// CHECK-NEXT: arith.constant 9
func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// CHECK-LABEL: func.func private @address_taken
// CHECK-NEXT: return %x
func.func private @address_taken(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: func.func @public
// CHECK-NEXT: return %x
func.func @public(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: func.func @calls
// CHECK: %nine = arith.constant 9
// CHECK: call @square
// CHECK: return %nine, %a, %b
func.func @calls() -> (i32, i32, i32) {
  %three = arith.constant 3 : i32
  %f = constant @address_taken : (i32) -> i32
  %nine = call @square(%three) : (i32) -> i32
  %a = call @address_taken(%three) : (i32) -> i32
  %b = call @public(%three) : (i32) -> i32
  return %nine, %a, %b : i32, i32, i32
}

// -----

// CHECK-LABEL: @select
// CHECK: %chosen = arith.constant 1 : i32
// CHECK: return %chosen, %other
func.func @select(%x: i32) -> (i32, i32) {
  %true = arith.constant true
  %one = arith.constant 1 : i32
  %chosen = arith.select %true, %one, %x : i32
  %other = arith.select %true, %x, %one : i32
  return %chosen, %other : i32, i32
}

// -----

// Constants are made in the dialect that they came from.
// CHECK-LABEL: llvm.func @lowered
// CHECK: %sum = llvm.mlir.constant(8 : i32)
// CHECK: llvm.return %sum
llvm.func @lowered() -> i32 {
  %four = llvm.mlir.constant(4 : i32) : i32
  llvm.br ^next(%four : i32)
^next(%x: i32):
  %sum = llvm.add %x, %x : i32
  llvm.return %sum : i32
}

llvm.func internal @four() -> i32 {
  %four = llvm.mlir.constant(4 : i32) : i32
  llvm.return %four : i32
}

// CHECK-LABEL: llvm.func @tail_call
// CHECK-NEXT: %returned = llvm.call musttail
// CHECK-NEXT: llvm.return %returned
llvm.func @tail_call() -> i32 {
  %returned = llvm.call musttail @four() : () -> i32
  llvm.return %returned : i32
}

// -----

// CHECK-LABEL: @unknown_ops
// CHECK: "test.use"(%inner, %cyclic)
// CHECK: return %x
func.func @unknown_ops() -> i32 {
  %one = arith.constant 1 : i32
  "test.region"(%one) ({
  ^entry(%inner: i32):
    %cyclic = arith.addi %cyclic, %one : i32
    "test.use"(%inner, %cyclic) : (i32, i32) -> ()
  }) : (i32) -> ()
  "test.branch"(%one)[^next] : (i32) -> ()
^next(%x: i32):
  return %x : i32
}
