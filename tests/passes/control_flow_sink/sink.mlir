// RUN: irkit opt %s -p control-flow-sink --check-each | filecheck %s

// CHECK-LABEL: @into_arms
// CHECK-NEXT: %both = arith.addi
// CHECK-NEXT: %loaded = memref.load
// CHECK-NEXT: scf.if %c
// CHECK-NEXT: scf.if %d
// CHECK-NEXT: %first = arith.muli
// CHECK-NEXT: %second = arith.xori
// CHECK: } else {
// CHECK-NEXT: %looped = arith.subi
// CHECK-NEXT: scf.for
func.func @into_arms(%c: i1, %d: i1, %a: i8, %b: i8, %m: memref<i8>) {
  %both = arith.addi %a, %b : i8
  %loaded = memref.load %m[] : memref<i8>
  %first = arith.muli %both, %loaded : i8
  %second = arith.xori %first, %b : i8
  %looped = arith.subi %both, %b : i8
  scf.if %c {
    scf.if %d {
      memref.store %second, %m[] : memref<i8>
    }
  } else {
    scf.for %i = %a to %b step %a : i8 {
      scf.if %d {
        memref.store %looped, %m[] : memref<i8>
      }
    }
  }
  return
}

// CHECK-LABEL: @into_blocks
// CHECK-NEXT: %in_loop = llvm.xor
// CHECK-NEXT: llvm.cond_br
// CHECK-NEXT: ^early:
// CHECK-NEXT: %product = llvm.mul
// CHECK: ^after:
// CHECK-NEXT: %late = llvm.sub
llvm.func @into_blocks(%c: i1, %a: i8, %b: i8) -> i8 {
  %product = llvm.mul %a, %b : i8
  %in_loop = llvm.xor %a, %b : i8
  %late = llvm.sub %a, %b : i8
  llvm.cond_br %c, ^early, ^loop(%a : i8)
^early:
  llvm.return %product : i8
^loop(%i: i8):
  %more = llvm.icmp "slt" %i, %b : i8
  llvm.cond_br %more, ^body, ^after
^body:
  %next = llvm.add %i, %in_loop : i8
  llvm.br ^loop(%next : i8)
^after:
  llvm.return %late : i8
}
