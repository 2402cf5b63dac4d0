// RUN: irkit opt %s --allow-unregistered-dialect --check-each -p simplify-cfg | filecheck %s

// CHECK-LABEL: @constant_branch
// CHECK-NEXT: return %x : i32
func.func @constant_branch(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  cf.br ^test(%true : i1)
^test(%c: i1):
  cf.cond_br %c, ^exit(%x : i32), ^spin
^spin:
  cf.br ^spin
^exit(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @needless_arguments
// CHECK-NEXT: cf.br ^head(%x : i32)
// CHECK-NEXT: ^head(%n: i32):
// CHECK-NEXT: %less = arith.shrui %n, %x
// CHECK-NEXT: %more = arith.cmpi
// CHECK-NEXT: cf.cond_br %more, ^head(%less : i32), ^exit
func.func @needless_arguments(%x: i32) -> i32 {
  cf.br ^head(%x, %x, %x, %x : i32, i32, i32, i32)
^head(%same: i32, %ping: i32, %pong: i32, %n: i32):
  %less = arith.shrui %n, %same : i32
  %more = arith.cmpi ult, %less, %n : i32
  cf.cond_br %more, ^latch(%same : i32), ^exit
^latch(%again: i32):
  cf.br ^head(%again, %less, %ping, %less : i32, i32, i32, i32)
^exit:
  return %n : i32
}

// CHECK-LABEL: @identical_blocks
// CHECK-NEXT: [default: ^first(%x : i32), 1: ^first(%y : i32), 2: ^different]
// CHECK: ^first(%[[RETURNED:.*]]: i32):
// CHECK: return %a, %[[RETURNED]]
func.func @identical_blocks(%flag: i8, %x: i32, %y: i32) -> (i32, i32) {
  cf.switch %flag : i8, [default: ^first, 1: ^second, 2: ^different]
^first:
  %a = arith.addi %x, %y : i32
  return %a, %x : i32, i32
^second:
  %b = arith.addi %x, %y : i32
  return %b, %y : i32, i32
^different:
  %c = arith.addi %x, %x : i32
  return %c, %y : i32, i32
}

func.func private @may_wait()

// CHECK-LABEL: @calls_stay_apart
// CHECK: call @may_wait
// CHECK: call @may_wait
func.func @calls_stay_apart(%c: i1) {
  cf.cond_br %c, ^left, ^right
^left:
  call @may_wait() : () -> ()
  return
^right:
  call @may_wait() : () -> ()
  return
}

// CHECK-LABEL: @endless_forwarding
// CHECK-NEXT: cf.br ^[[SPIN:.*]]
// CHECK-NEXT: ^[[SPIN]]:
// CHECK-NEXT: cf.br ^[[SPIN]]
// CHECK-NEXT: }
func.func @endless_forwarding() {
  cf.br ^ping
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}

// CHECK-LABEL: @unknown_branch
// CHECK-NEXT: "test.branch"(%x)[^next]
// CHECK-NEXT: ^next(%unused: i32):
// CHECK-NEXT: return
func.func @unknown_branch(%x: i32) {
  "test.branch"(%x)[^next] : (i32) -> ()
^next(%unused: i32):
  cf.br ^exit
^exit:
  return
}
