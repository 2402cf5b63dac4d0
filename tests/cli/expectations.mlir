// RUN: irkit opt %s --split-input-file --verify-diagnostics -p cse \
// RUN:   | filecheck %s
// RUN: not irkit opt %s --split-input-file 2>&1 | FileCheck %s --check-prefix=ERRORS

// CHECK-LABEL: func.func @valid
func.func @valid(%a: i32) -> i32 {
  return %a : i32
}

// -----

func.func @undefined() -> i32 {
  // ERRORS: expectations.mlir:15:10: error:
  // expected-error @+1 {{%missing}}
  return %missing : i32
}
