// RUN: irkit opt --load %S/modz.py %s -p canonicalize | filecheck %s
// RUN: irkit run --load %S/modz.py %s 10 --interpret | filecheck %s --check-prefix=RESULT
// RUN: irkit run --load %S/modz.py %s 10 | filecheck %s --check-prefix=RESULT

// Computes 2x + 5 * 6 modulo 13, the long way.
func.func @main(%x: !modz.int<13>) -> !modz.int<13> {
  %zero = modz.const #modz.residue<0> : !modz.int<13>
  %two = modz.const #modz.residue<2> : !modz.int<13>
  %five = modz.const #modz.residue<5> : !modz.int<13>
  %six = modz.const #modz.residue<6> : !modz.int<13>
  %same = modz.add %x, %zero : !modz.int<13>
  %twice = modz.mul %same, %two : !modz.int<13>
  %thirty = modz.mul %five, %six : !modz.int<13>
  %sum = modz.add %twice, %thirty : !modz.int<13>
  return %sum : !modz.int<13>
}

// CHECK-LABEL: func.func @main
// CHECK-NEXT:    %thirty = modz.const #modz.residue<4>
// CHECK-NEXT:    %twice = modz.add %x, %x
// CHECK-NEXT:    %sum = modz.add %twice, %thirty
// CHECK-NEXT:    return %sum

// RESULT: {{^11$}}
