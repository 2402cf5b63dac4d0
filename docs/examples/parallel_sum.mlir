// Each thread sums its part of an array. After a barrier, each adds up what all of them found.

// Spins until a counter has the wanted value.
func.func private @wait_for(%counter: !cube.ptr<i32>, %wanted: i32) {
  scf.while : () -> () {
    %seen = cube.atomic_load acquire %counter : !cube.ptr<i32>
    %waiting = arith.cmpi ne, %seen, %wanted : i32
    scf.condition(%waiting)
  } do {
    cube.spin_loop_hint
    scf.yield
  }
  return
}

// Returns once all threads have called it. Both counters start at 0, and it can be used again.
func.func private @barrier(%arrived: !cube.ptr<i32>, %exited: !cube.ptr<i32>, %threads: i32) {
  %zero = cube.constant 0 : i32
  %one = cube.constant 1 : i32

  // Threads may still be leaving the barrier from the time before.
  func.call @wait_for(%exited, %zero) : (!cube.ptr<i32>, i32) -> ()
  %earlier = cube.atomic_fetch_add acq_rel %arrived, %one : !cube.ptr<i32>
  func.call @wait_for(%arrived, %threads) : (!cube.ptr<i32>, i32) -> ()

  // The last one out resets the counters.
  %gone = cube.atomic_fetch_add acq_rel %exited, %one : !cube.ptr<i32>
  %others = arith.subi %threads, %one : i32
  %is_last = arith.cmpi eq, %gone, %others : i32
  scf.if %is_last {
    cube.atomic_store release %arrived, %zero : !cube.ptr<i32>
    cube.atomic_store release %exited, %zero : !cube.ptr<i32>
  }
  return
}

// LLVM vectorizes this loop.
func.func private @sum(%values: memref<?xi64>) -> i64 {
  %c0 = cube.constant 0 : index
  %c1 = cube.constant 1 : index
  %zero = cube.constant #cube.zero : i64
  %length = memref.dim %values, %c0 : memref<?xi64>
  %sum = scf.for %i = %c0 to %length step %c1 iter_args(%so_far = %zero) -> i64 {
    %value = memref.load %values[%i] : memref<?xi64>
    %next = arith.addi %so_far, %value : i64
    scf.yield %next : i64
  }
  return %sum : i64
}

// What one thread runs. `%subtotals` has an element for each thread.
func.func @parallel_sum(
    %part: memref<?xi64>, %thread: index, %subtotals: memref<?xi64>,
    %arrived: !cube.ptr<i32>, %exited: !cube.ptr<i32>) -> i64 {
  %subtotal = func.call @sum(%part) : (memref<?xi64>) -> i64
  memref.store %subtotal, %subtotals[%thread] : memref<?xi64>

  %c0 = cube.constant 0 : index
  %count = memref.dim %subtotals, %c0 : memref<?xi64>
  %threads = cube.cast %count : index to i32
  func.call @barrier(%arrived, %exited, %threads) : (!cube.ptr<i32>, !cube.ptr<i32>, i32) -> ()

  %total = func.call @sum(%subtotals) : (memref<?xi64>) -> i64
  return %total : i64
}
