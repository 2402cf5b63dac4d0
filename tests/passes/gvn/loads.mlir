// RUN: irkit opt %s -p gvn | filecheck %s

func.func private @anything()

// CHECK-LABEL: func @forwarded_past_other_writes
// CHECK-NOT: memref.load
// CHECK: return %x
func.func @forwarded_past_other_writes(%n: index, %x: i32, %y: i32, %out: memref<?xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %local = memref.alloca() : memref<8xi32>
  memref.store %x, %local[%n] : memref<8xi32>
  scf.for %i = %c1 to %n step %c1 {
    memref.store %y, %out[%i] : memref<?xi32>
    func.call @anything() : () -> ()
  }
  %0 = memref.load %local[%n] : memref<8xi32>
  return %0 : i32
}

// CHECK-LABEL: func @arguments_may_overlap
// CHECK: return %first, %first, %third
func.func @arguments_may_overlap(%p: !cube.ptr<i32>, %q: !cube.ptr<i32>, %x: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %next = cube.offset %p, %c1 : !cube.ptr<i32>
  %first = cube.load %p : !cube.ptr<i32>
  cube.store %next, %x : !cube.ptr<i32>
  %second = cube.load %p : !cube.ptr<i32>
  cube.store %q, %x : !cube.ptr<i32>
  %third = cube.load %p : !cube.ptr<i32>
  return %first, %second, %third : i32, i32, i32
}

// CHECK-LABEL: func @stored_on_one_path
// CHECK-NEXT: %[[SEEN:.*]] = scf.if %c -> (i32) {
// CHECK-NEXT:   memref.store
// CHECK-NEXT:   scf.yield %x
// CHECK-NEXT: } else {
// CHECK-NEXT:   memref.load
// CHECK:      return %[[SEEN]]
func.func @stored_on_one_path(%c: i1, %x: i32, %p: memref<i32>) -> i32 {
  scf.if %c {
    memref.store %x, %p[] : memref<i32>
  }
  %0 = memref.load %p[] : memref<i32>
  return %0 : i32
}

// CHECK-LABEL: func @ordered_accesses
// CHECK: return %before, %flag, %again, %after
func.func @ordered_accesses(%p: !llvm.ptr) -> (i32, i32, i32, i32) {
  %before = llvm.load %p : !llvm.ptr -> i32
  %flag = llvm.load volatile %p : !llvm.ptr -> i32
  %again = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
  %after = llvm.load %p : !llvm.ptr -> i32
  return %before, %flag, %again, %after : i32, i32, i32, i32
}
