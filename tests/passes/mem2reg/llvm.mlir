// RUN: irkit opt %s -p mem2reg | filecheck %s

llvm.func @keep(!llvm.ptr)

// The copy is never read, so nothing is passed for it or for what feeds it.
// CHECK-LABEL: func @pruned
// CHECK:      %[[UNDEF:.*]] = llvm.mlir.undef : i32
// CHECK-NEXT: llvm.cond_br %c, ^side, ^join(%[[UNDEF]] : i32)
// CHECK:      llvm.br ^join(%x : i32)
// CHECK-NEXT: ^join(%live: i32):
// CHECK-NEXT: llvm.return %live
llvm.func @pruned(%c: i1, %x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %live = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %feeding = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %copy = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %live : !llvm.ptr
  llvm.cond_br %c, ^side, ^join
^side:
  llvm.store %x, %live : i32, !llvm.ptr
  llvm.store %x, %feeding : i32, !llvm.ptr
  llvm.br ^join
^join:
  %0 = llvm.load %feeding : !llvm.ptr -> i32
  llvm.store %0, %copy : i32, !llvm.ptr
  %1 = llvm.load %live : !llvm.ptr -> i32
  llvm.intr.lifetime.end %live : !llvm.ptr
  llvm.return %1 : i32
}

// CHECK-LABEL: func @through_a_promoted_pointer
// CHECK-NOT: llvm.alloca
// CHECK: llvm.return %x
llvm.func @through_a_promoted_pointer(%c: i1, %x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %number = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %pointer = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.cond_br %c, ^side, ^join
^side:
  llvm.store %number, %pointer : !llvm.ptr, !llvm.ptr
  llvm.br ^join
^join:
  %0 = llvm.load %pointer : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %0 : i32, !llvm.ptr
  %1 = llvm.load %number : !llvm.ptr -> i32
  llvm.return %1 : i32
}

// CHECK-LABEL: func @left_alone
// CHECK: %volatile = llvm.alloca
// CHECK: %atomic = llvm.alloca
// CHECK: %passed = llvm.alloca
// CHECK: %punned = llvm.alloca
// CHECK: %circular = llvm.alloca
llvm.func @left_alone(%x: i32) -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %volatile = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %atomic = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %passed = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %punned = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %circular = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store volatile %x, %volatile : i32, !llvm.ptr
  llvm.store %x, %atomic atomic unordered {alignment = 4} : i32, !llvm.ptr
  llvm.call @keep(%passed) : (!llvm.ptr) -> ()
  llvm.store %circular, %circular : !llvm.ptr, !llvm.ptr
  llvm.store %x, %punned : i32, !llvm.ptr
  %0 = llvm.load %punned : !llvm.ptr -> i8
  llvm.return %0 : i8
}
