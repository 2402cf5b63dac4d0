// RUN: irkit opt %s -p if-to-select --check-each | filecheck %s
// RUN: irkit opt %s -p 'if-to-select{max-ops=0}' | filecheck %s --check-prefix=EMPTY

// CHECK-LABEL: @nested_arms
// CHECK-NEXT: %sum = arith.addi
// CHECK-NEXT: %inner = arith.select %d, %a, %b
// CHECK-NEXT: %r = arith.select %c, %sum, %inner
// CHECK-NEXT: return %r
// EMPTY-LABEL: @nested_arms
// EMPTY-NEXT: scf.if %c
// EMPTY: arith.select %d
func.func @nested_arms(%c: i1, %d: i1, %a: i32, %b: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %sum = arith.addi %a, %b overflow<nsw> : i32
    scf.yield %sum : i32
  } else {
    %inner = scf.if %d -> i32 {
      scf.yield %a : i32
    } else {
      scf.yield %b : i32
    }
    scf.yield %inner : i32
  }
  return %r : i32
}

// CHECK-LABEL: @unsafe_or_costly
// CHECK-NOT: arith.select
func.func @unsafe_or_costly(%c: i1, %x: f32, %m: memref<f32>) -> f32 {
  %0 = scf.if %c -> f32 {
    %loaded = memref.load %m[] : memref<f32>
    scf.yield %loaded : f32
  } else {
    scf.yield %x : f32
  }
  %1 = scf.if %c -> f32 {
    %power = math.exp %0 : f32
    scf.yield %power : f32
  } else {
    scf.yield %0 : f32
  }
  return %1 : f32
}

// CHECK-LABEL: @diamond
// CHECK-NEXT: %sum = arith.addi %a, %b
// CHECK-NEXT: %product = arith.muli %b, %b
// CHECK-NEXT: %[[CHOSEN:.*]] = arith.select %c, %sum, %product
// CHECK-NEXT: cf.br ^join(%[[CHOSEN]], %a : i32, i32)
func.func @diamond(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  cf.cond_br %c, ^left, ^right(%b : i32)
^left:
  %sum = arith.addi %a, %b : i32
  cf.br ^join(%sum, %a : i32, i32)
^right(%x: i32):
  %product = arith.muli %x, %x : i32
  cf.br ^join(%product, %a : i32, i32)
^join(%r: i32, %s: i32):
  return %r, %s : i32, i32
}

// CHECK-LABEL: @triangle
// CHECK-NEXT: %square = llvm.mul
// CHECK-NEXT: llvm.select %c, %a, %square
llvm.func @triangle(%c: i1, %a: i32) -> i32 {
  llvm.cond_br %c, ^join(%a : i32), ^side
^side:
  %square = llvm.mul %a, %a : i32
  llvm.br ^join(%square : i32)
^join(%r: i32):
  llvm.return %r : i32
}
