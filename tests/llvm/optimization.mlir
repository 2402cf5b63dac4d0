// RUN: irkit opt %s -p canonicalize,cse | filecheck %s

// CHECK-LABEL: @folds
// CHECK-NEXT: llvm.mlir.constant(1065353215 : i32)
// CHECK-NEXT: llvm.return
llvm.func @folds() -> i32 {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %bits = llvm.bitcast %one : f32 to i32
  %null = llvm.mlir.zero : !llvm.ptr
  %same = llvm.icmp "eq" %null, %null : !llvm.ptr
  %wide = llvm.sext %same : i1 to i32
  %sum = llvm.add %bits, %wide : i32
  llvm.return %sum : i32
}

// CHECK-LABEL: @member
// CHECK-NEXT: llvm.return %a
llvm.func @member(%a: i32, %b: i32) -> i32 {
  %0 = llvm.mlir.undef : !llvm.struct<(i32, i32)>
  %1 = llvm.insertvalue %a, %0[0] : !llvm.struct<(i32, i32)>
  %2 = llvm.insertvalue %b, %1[1] : !llvm.struct<(i32, i32)>
  %3 = llvm.extractvalue %2[0] : !llvm.struct<(i32, i32)>
  llvm.return %3 : i32
}

// Plain loads merge, but not across an ordered or volatile access, and those all stay.
// CHECK-LABEL: @loads
// CHECK-NEXT: %a = llvm.load %p
// CHECK-NEXT: llvm.load %p atomic acquire
// CHECK-NEXT: %c = llvm.load %p
// CHECK-NEXT: llvm.load volatile %p
// CHECK-NEXT: llvm.load volatile %p
// CHECK-NEXT: llvm.mul %a, %a
llvm.func @loads(%p: !llvm.ptr) -> i32 {
  %a = llvm.load %p : !llvm.ptr -> i32
  %b = llvm.load %p : !llvm.ptr -> i32
  %0 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
  %c = llvm.load %p : !llvm.ptr -> i32
  %1 = llvm.load volatile %p : !llvm.ptr -> i32
  %2 = llvm.load volatile %p : !llvm.ptr -> i32
  %3 = llvm.mul %a, %b : i32
  %4 = llvm.mul %3, %c : i32
  llvm.return %4 : i32
}
