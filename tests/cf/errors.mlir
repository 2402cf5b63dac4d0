// RUN: irkit opt %s --split-input-file --verify-diagnostics

func.func @weights(%c: i1) {
  // expected-error @+1 {{has 2 successors, but weights for 3}}
  cf.cond_br %c weights([1, 2, 3]), ^a, ^a
^a:
  return
}

// -----

func.func @wide_case(%flag: i8) {
  // expected-error @+1 {{the case 256 does not fit in i8}}
  cf.switch %flag : i8, [default: ^a, 256: ^a]
^a:
  return
}

// -----

func.func @case_operands(%flag: i8) {
  // expected-error @+1 {{passes 1 value to successor #1, which takes 0}}
  cf.switch %flag : i8, [default: ^a, 1: ^a(%flag : i8)]
^a:
  return
}

// -----

func.func @no_values(%flag: i8) {
  // expected-error @+1 {{has 1 case targets, but 0 case values}}
  "cf.switch"(%flag)[^a, ^a] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^a:
  return
}
