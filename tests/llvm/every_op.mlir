// RUN: irkit opt %s | irkit opt - --generic | irkit opt - | filecheck %s
// test_text.py takes this file through mlir-opt and mlir-translate.

// CHECK: llvm.mlir.global internal constant @text("hi\00")
llvm.mlir.global internal constant @text("hi\00")
llvm.mlir.global private thread_local unnamed_addr @table(dense<[1, 2]> : tensor<2xi32>) {alignment = 64, section = "a", dso_local} : !llvm.array<2 x i32>
llvm.mlir.global external hidden @elsewhere() : i32
llvm.mlir.global @pointer() : !llvm.ptr {
  %0 = llvm.mlir.addressof @elsewhere : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// CHECK: llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func fastcc @fast()
llvm.func weak hidden unnamed_addr coldcc @rare() attributes {no_inline, passthrough = ["a", ["b", "c"]], sym_visibility = "private"} {
  llvm.return
}

// CHECK: !llvm.struct<(i32, array<2 x ptr<1>>)>
llvm.func @straight(%a: i32 {llvm.signext}, %f: f32, %p: !llvm.ptr, %v: vector<4xf32>, %s: !llvm.struct<(i32, array<2 x ptr<1>>)>, %packed: !llvm.struct<packed (i8, struct<()>)>, %out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : index) : i64
  %add = llvm.add %a, %a overflow<nsw, nuw> : i32
  %sub = llvm.sub %a, %add : i32
  %mul = llvm.mul %a, %sub overflow<nsw> : i32
  %sdiv = llvm.sdiv exact %a, %a : i32
  %udiv = llvm.udiv %a, %a : i32
  %srem = llvm.srem %a, %a : i32
  %urem = llvm.urem %a, %a : i32
  %and = llvm.and %a, %a : i32
  %or = llvm.or disjoint %a, %a : i32
  %xor = llvm.xor %a, %a : i32
  %shl = llvm.shl %a, %a overflow<nuw> : i32
  %lshr = llvm.lshr exact %a, %a : i32
  %ashr = llvm.ashr %a, %a : i32
  %fadd = llvm.fadd %f, %f {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
  %fsub = llvm.fsub %f, %f : f32
  %fmul = llvm.fmul %v, %v {fastmathFlags = #llvm.fastmath<fast>} : vector<4xf32>
  %fdiv = llvm.fdiv %f, %f : f32
  %frem = llvm.frem %f, %f : f32
  %fneg = llvm.fneg %f : f32
  %less = llvm.icmp "slt" %a, %a : i32
  %same = llvm.icmp "eq" %p, %out : !llvm.ptr
  %always = llvm.fcmp "_true" %f, %f : f32
  %lanes = llvm.fcmp "ueq" %v, %v : vector<4xf32>
  %zext = llvm.zext nneg %a : i32 to i64
  %sext = llvm.sext %a : i32 to i64
  %byte = llvm.trunc %a overflow<nsw> : i32 to i8
  %uitofp = llvm.uitofp nneg %a : i32 to f64
  %sitofp = llvm.sitofp %a : i32 to f16
  %fptosi = llvm.fptosi %f : f32 to i16
  %fptoui = llvm.fptoui %f : f32 to i16
  %fpext = llvm.fpext %f : f32 to f64
  %fptrunc = llvm.fptrunc %f : f32 to bf16
  %bits = llvm.bitcast %v : vector<4xf32> to i128
  %address = llvm.ptrtoint %p : !llvm.ptr to i64
  %back = llvm.inttoptr %address : i64 to !llvm.ptr
  %far = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %select = llvm.select %less, %a, %add : i1, i32
  %freeze = llvm.freeze %a : i32
  %slot = llvm.alloca %one x i32 {alignment = 8} : (i64) -> !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.intr.lifetime.end %slot : !llvm.ptr
  %acquired = llvm.load volatile %p atomic syncscope("singlethread") acquire {alignment = 4, nontemporal} : !llvm.ptr -> i32
  %fixed = llvm.load %p invariant : !llvm.ptr -> i32
  llvm.store volatile %a, %p atomic release {alignment = 4} : i32, !llvm.ptr
  %member = llvm.getelementptr inbounds|nuw %p[%zext, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i32, i32)>
  %previous = llvm.getelementptr %p[-1] : (!llvm.ptr) -> !llvm.ptr, i32
  %next = llvm.getelementptr nusw %p[%a] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %masked = llvm.atomicrmw volatile _and %p, %a syncscope("singlethread") acq_rel {alignment = 4} : !llvm.ptr, i32
  %floor = llvm.atomicrmw usub_sat %p, %a seq_cst : !llvm.ptr, i32
  %least = llvm.atomicrmw fminimum %p, %f monotonic : !llvm.ptr, f32
  %swap = llvm.cmpxchg weak volatile %p, %a, %add acq_rel monotonic {alignment = 4} : !llvm.ptr, i32
  llvm.fence syncscope("singlethread") seq_cst
  %inner = llvm.extractvalue %s[1, 0] : !llvm.struct<(i32, array<2 x ptr<1>>)>
  %changed = llvm.insertvalue %a, %s[0] : !llvm.struct<(i32, array<2 x ptr<1>>)>
  %lane = llvm.extractelement %v[%a : i32] : vector<4xf32>
  %filled = llvm.insertelement %f, %v[%a : i32] : vector<4xf32>
  %picked = llvm.shufflevector %v, %fmul [7, -1] : vector<4xf32>
  "llvm.intr.memcpy"(%p, %out, %one) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memmove"(%p, %out, %a) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memset"(%p, %byte, %one) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  llvm.intr.assume %less : i1
  %count = llvm.call @printf(%p, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.call fastcc tail @fast() : () -> ()
  %indirect = llvm.call %p(%a) : !llvm.ptr, (i32 {llvm.signext}) -> i32
  %root = llvm.call_intrinsic "llvm.sqrt"(%f) {fastmathFlags = #llvm.fastmath<fast>} : (f32) -> f32

  %null = llvm.mlir.zero : !llvm.ptr
  llvm.store %null, %out : !llvm.ptr, !llvm.ptr
  %undef = llvm.mlir.undef : i32
  llvm.store %undef, %out : i32, !llvm.ptr
  %poison = llvm.mlir.poison : vector<2xi1>
  llvm.store %poison, %out : vector<2xi1>, !llvm.ptr
  %half = llvm.mlir.constant(1.5 : f16) : f16
  llvm.store %half, %out : f16, !llvm.ptr
  %brain = llvm.mlir.constant(-0.0 : bf16) : bf16
  llvm.store %brain, %out : bf16, !llvm.ptr
  %nan = llvm.mlir.constant(0x7FA00001 : f32) : f32
  llvm.store %nan, %out : f32, !llvm.ptr
  %long = llvm.mlir.constant(2.5 : f80) : f80
  llvm.store %long, %out : f80, !llvm.ptr
  %quad = llvm.mlir.constant(2.5 : f128) : f128
  llvm.store %quad, %out : f128, !llvm.ptr
  %encoded = llvm.mlir.constant(1.0 : f8E4M3FN) : i8
  llvm.store %encoded, %out : i8, !llvm.ptr
  %splat = llvm.mlir.constant(dense<-3> : vector<2xi16>) : vector<2xi16>
  llvm.store %splat, %out : vector<2xi16>, !llvm.ptr
  %grid = llvm.mlir.constant(dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>) : !llvm.array<2 x array<2 x f64>>
  llvm.store %grid, %out : !llvm.array<2 x array<2 x f64>>, !llvm.ptr
  %pair = llvm.mlir.constant([1 : i32, 2.0 : f32]) : !llvm.struct<(i32, f32)>
  llvm.store %pair, %out : !llvm.struct<(i32, f32)>, !llvm.ptr
  %word = llvm.mlir.constant("a\"\0A") : !llvm.array<3 x i8>
  llvm.store %word, %out : !llvm.array<3 x i8>, !llvm.ptr
  llvm.intr.trap
  llvm.return
}

// CHECK: llvm.switch %a : i32, ^end [1: ^loop(%a : i32), -2: ^end]
llvm.func @branches(%a: i32, %c: i1) {
  llvm.cond_br %c weights([1, 2]), ^loop(%a : i32), ^end
^loop(%x: i32):
  llvm.switch %a : i32, ^end [1: ^loop(%a : i32), -2: ^end]
^no_cases:
  llvm.switch %a : i32, ^loop(%a : i32) []
^jump:
  llvm.br ^end
^end:
  llvm.unreachable
}
