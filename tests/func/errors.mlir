// RUN: irkit opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{has no body, so it must be private}}
func.func @declared()

// -----

func.func @wrong_result(%x: i64) -> i32 {
  // expected-error @+1 {{passes i64 as value #0 to the caller of @wrong_result, which takes i32}}
  return %x : i64
}

// -----

func.func @unknown_callee() {
  // expected-error @+1 {{refers to @missing, which is not a 'func.func' of this module}}
  call @missing() : () -> ()
  return
}

// -----

func.func @wrong_arguments(%x: i32) {
  // expected-error @+1 {{passes 0 values to @wrong_arguments, which takes 1}}
  call @wrong_arguments() : () -> ()
  return
}

// -----

func.func @wrong_results() {
  // expected-error @+1 {{has other result types than @wrong_results}}
  %0 = call @wrong_results() : () -> i32
  return
}

// -----

func.func @wrong_constant() {
  // expected-error @+1 {{but @wrong_constant is () -> ()}}
  %0 = constant @wrong_constant : (i32) -> ()
  return
}

// -----

// expected-error @+1 {{needs a dialect's prefix on 'plain' in its signature}}
func.func private @unprefixed(i32 {plain})
