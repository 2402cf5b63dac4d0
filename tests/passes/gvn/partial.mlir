// RUN: irkit opt %s -p gvn | filecheck %s

func.func private @emit(i32)

// CHECK-LABEL: func @structured
// CHECK-NEXT: %w = scf.if %c -> (i32) {
// CHECK:        scf.yield %v : i32
// CHECK-NEXT: } else {
// CHECK-NEXT:   %[[FOUR:.*]] = arith.constant 4
// CHECK-NEXT:   %[[SUM:.*]] = arith.addi %[[FOUR]], %x
// CHECK-NEXT:   %[[SQUARE:.*]] = arith.muli %[[SUM]], %[[SUM]]
// CHECK-NEXT:   scf.yield %[[SQUARE]] : i32
// CHECK-NEXT: }
// CHECK-NOT:  arith
// CHECK:      return %w
func.func @structured(%c: i1, %d: i1, %x: i32) -> i32 {
  scf.if %c {
    %four = arith.constant 4 : i32
    %y = arith.addi %x, %four : i32
    %v = arith.muli %y, %y : i32
    func.call @emit(%v) : (i32) -> ()
  }
  scf.if %d {
    func.call @emit(%x) : (i32) -> ()
  }
  %four = arith.constant 4 : i32
  %z = arith.addi %four, %x : i32
  %w = arith.muli %z, %z : i32
  return %w : i32
}

// CHECK-LABEL: func @triangle
// CHECK-NEXT: cf.cond_br %c, ^side, ^[[EDGE:.*]]
// CHECK:      cf.br ^join(%y : i32)
// CHECK-NEXT: ^[[EDGE]]:
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %x, %k
// CHECK-NEXT: cf.br ^join(%[[SUM]] : i32)
// CHECK-NEXT: ^join(%[[Z:.*]]: i32):
// CHECK-NEXT: return %[[Z]]
func.func @triangle(%c: i1, %x: i32, %k: i32) -> i32 {
  cf.cond_br %c, ^side, ^join
^side:
  %y = arith.addi %x, %k : i32
  call @emit(%y) : (i32) -> ()
  cf.br ^join
^join:
  %z = arith.addi %x, %k : i32
  return %z : i32
}

// CHECK-LABEL: func @through_an_argument
// CHECK:      ^right:
// CHECK-NEXT: arith.divsi %b, %k
// CHECK:      ^join({{.*}}):
// CHECK-NEXT: return
func.func @through_an_argument(%c: i1, %a: i32, %b: i32, %k: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %y = arith.divsi %a, %k : i32
  call @emit(%y) : (i32) -> ()
  cf.br ^join(%a : i32)
^right:
  cf.br ^join(%b : i32)
^join(%x: i32):
  %z = arith.divsi %x, %k : i32
  return %z : i32
}

// The call may never return, and the second sum may never run.
// CHECK-LABEL: func @left_alone
// CHECK-NEXT: scf.if %c {
// CHECK:      call @emit(%x)
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: scf.if %d {
// CHECK-NEXT: arith.addi
func.func @left_alone(%c: i1, %d: i1, %x: i32, %k: i32) -> i32 {
  scf.if %c {
    %0 = arith.divsi %x, %k : i32
    %1 = arith.addi %x, %k : i32
    func.call @emit(%0) : (i32) -> ()
    func.call @emit(%1) : (i32) -> ()
  }
  call @emit(%x) : (i32) -> ()
  %2 = arith.divsi %x, %k : i32
  scf.if %d {
    %3 = arith.addi %x, %k : i32
    func.call @emit(%3) : (i32) -> ()
  }
  return %2 : i32
}
