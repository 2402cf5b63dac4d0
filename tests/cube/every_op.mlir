// RUN: irkit opt %s | irkit opt - | filecheck %s
// CHECK: cube.kernel @every(
// CHECK: cube.return

cube.kernel @every(%x: !cube.buffer<?x?xf32, contiguous>, %n: !cube.buffer<?xui32>, %a: f64) cube_dim [8, 4, 1] {
  %tile = cube.shared : !cube.buffer<4x8xf32, contiguous, shared>
  %own = cube.local : !cube.buffer<2xi1, contiguous, local>
  %u = cube.builtin unit_pos
  %rows = cube.dim %x, 0 : !cube.buffer<?x?xf32, contiguous>
  %stride = cube.stride %x, 0 : !cube.buffer<?x?xf32, contiguous>
  cube.check_index %u, %rows, "x"
  cube.check_index %u, %rows, "x" axis 1
  %row = cube.row %x[%u] : !cube.buffer<?x?xf32, contiguous> to !cube.buffer<?xf32, contiguous>
  %column = cube.row %x[%u] axis 1 : !cube.buffer<?x?xf32, contiguous> to !cube.buffer<?xf32>
  %part = cube.slice %row from %u count %u : !cube.buffer<?xf32, contiguous> to !cube.buffer<?xf32, contiguous>
  %comb = cube.slice %x from %u count %u step %u axis 1 : !cube.buffer<?x?xf32, contiguous> to !cube.buffer<?x?xf32>
  %p = cube.address %x[%u, %u] : !cube.buffer<?x?xf32, contiguous>
  %v = cube.load %p : !cube.ptr<f32>
  cube.sync cube
  %sum = cube.plane_reduce add %v : f32
  %through = cube.plane_scan %v : f32
  %before = cube.plane_scan %v exclusive : f32
  %first = cube.plane_elect
  %any = cube.plane_vote any %first
  %bits = cube.plane_ballot %any
  %other = cube.plane_shuffle xor %v, %u : f32
  %old = cube.atomic_rmw max monotonic %p, %sum : !cube.ptr<f32>
  %seen = cube.atomic_compare_exchange acq_rel %p, %old, %v : !cube.ptr<f32>
  cube.check %any, assertion "nobody came"
  cube.check %any, zero_division
  cube.print ["v = ", " ", "\0A"] %v, %any : f32, i1
  cube.print ["done\0A"]
  scf.if %any {
    cube.exit
  }
  cube.return
}
