// RUN: irkit opt %s -p 'unroll{factor=3}' --check-each | filecheck %s
// RUN: irkit opt %s -p 'convert-scf-to-cf,unroll{factor=3}' --check-each | filecheck %s --check-prefix=BLOCKS

// CHECK: %[[MAIN:.*]] = scf.for %{{.*}} = %lower to %[[SPLIT:.*]] step
// CHECK-COUNT-3: arith.xori
// CHECK: scf.for %{{.*}} = %[[SPLIT]] to %upper step %step iter_args(%{{.*}} = %[[MAIN]])
// CHECK-NEXT: arith.muli
// CHECK-NEXT: arith.xori
// CHECK-NEXT: scf.yield
// BLOCKS-COUNT-3: arith.xori
// BLOCKS-NOT: arith.xori
func.func @any_bounds(%lower: i8, %upper: i8, %step: i8) -> i8 {
  %r = scf.for %i = %lower to %upper step %step iter_args(%x = %step) -> i8 : i8 {
    %y = arith.muli %x, %step : i8
    %z = arith.xori %y, %i : i8
    scf.yield %z : i8
  }
  return %r : i8
}
