// RUN: irkit opt %s --allow-unregistered-dialect -p dce | filecheck %s

// CHECK-LABEL: @dead_cycle
// CHECK-NEXT: cf.br ^loop(%x : i32)
// CHECK-NEXT: ^loop(%live: i32):
// CHECK-NEXT: %next = arith.addi %live, %x
// CHECK-NEXT: cf.cond_br %c, ^loop(%next : i32), ^exit
// CHECK-NOT: ^unreachable
func.func @dead_cycle(%x: i32, %c: i1) -> i32 {
  cf.br ^loop(%x, %x : i32, i32)
^loop(%dead: i32, %live: i32):
  %grown = arith.muli %dead, %live : i32
  %next = arith.addi %live, %x : i32
  cf.cond_br %c, ^loop(%grown, %next : i32, i32), ^exit
^unreachable:
  cf.br ^loop(%grown, %grown : i32, i32)
^exit:
  return %next : i32
}

// CHECK-LABEL: @dead_through_regions
// CHECK-NEXT: scf.for {{.*}} iter_args(%live = %n) -> (index)
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.yield %next : index
func.func @dead_through_regions(%n: index, %c: i1) -> index {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%dead = %n, %live = %n) -> (index, index) {
    %chosen = scf.if %c -> index {
      scf.yield %dead : index
    } else {
      scf.yield %i : index
    }
    %next = arith.addi %live, %i : index
    scf.yield %chosen, %next : index, index
  }
  return %r#1 : index
}

// A loop that may not end stays, but need not carry anything.
// CHECK-LABEL: @may_not_end
// CHECK-NEXT: scf.while : () -> ()
// CHECK-NEXT: scf.condition(%c)
func.func @may_not_end(%x: i32, %c: i1) {
  %r = scf.while (%a = %x) : (i32) -> i32 {
    scf.condition(%c) %a : i32
  } do {
  ^body(%b: i32):
    scf.yield %b : i32
  }
  return
}

// CHECK-LABEL: @effects
// CHECK-NEXT: scf.for {{.*}} iter_args(%stored = %i)
// CHECK-NEXT: memref.store
// CHECK: }
// CHECK-NEXT: "test.unknown"
// CHECK-NEXT: return
func.func @effects(%m: memref<4xindex>, %i: index) {
  %unused = memref.load %m[%i] : memref<4xindex>
  %r = scf.for %j = %i to %i step %i iter_args(%stored = %i) -> index {
    memref.store %stored, %m[%i] : memref<4xindex>
    scf.yield %j : index
  }
  %0 = "test.unknown"() : () -> i32
  return
}

// CHECK-LABEL: @unknown_branch
// CHECK: ^next(%unused: i32):
func.func @unknown_branch(%x: i32) {
  "test.branch"(%x)[^next] : (i32) -> ()
^next(%unused: i32):
  return
}
