// RUN: irkit opt %s -p convert-scf-to-cf --verify-diagnostics

%true = arith.constant true
// expected-error @+1 {{cannot become branches inside 'builtin.module', which holds one block}}
scf.if %true {
}
