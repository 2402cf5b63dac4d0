// RUN: irkit opt %s --split-input-file --verify-diagnostics

func.func @duplicate(%i: index) {
  // expected-error @+1 {{has the case 1 more than once}}
  scf.index_switch %i case 1 { scf.yield } case 1 { scf.yield } default {}
  return
}

// -----

func.func @missing_value(%i: index) {
  %0 = scf.index_switch %i -> index case 1 {
    // expected-error @+1 {{passes 0 values to the results of 'scf.index_switch', which takes 1}}
    scf.yield
  } default {
    scf.yield %i : index
  }
  return
}

// -----

func.func @ranks(%i: index) {
  // expected-error @+1 {{needs as many lower bounds as upper bounds and steps}}
  scf.parallel (%j) = (%i) to (%i, %i) step (%i) {
  }
  return
}

// -----

func.func @reduction_type(%i: index, %x: f32) {
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      // expected-error @+1 {{passes index as value #0 to 'scf.reduce', which takes f32}}
      scf.reduce.return %i : index
    }
  }
  return
}

// -----

func.func @stray_reduce() {
  // expected-error @+1 {{must be directly inside an 'scf.parallel'}}
  scf.reduce
}

// -----

func.func @arguments() {
  // expected-error @+1 {{must have regions with no arguments}}
  scf.execute_region {
  ^bb0(%a: i32):
    scf.yield
  }
  return
}
