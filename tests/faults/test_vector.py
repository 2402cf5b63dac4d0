"""Faults that other compilers have shipped in their vector code."""

import math

import numpy as np
import pytest

import irkit


def results(parameters, constants, body, type, *arguments):
    """From constant and run-time operands, interpreted and native, optimized and not."""
    text = f"""
    func.func @variable({parameters}) -> {type} {{ {body} }}
    func.func @constant() -> {type} {{ {constants} {body} }}"""
    found = set()
    for pipeline in (None, "canonicalize,cse", "optimize"):
        module = irkit.parse(text)
        if pipeline:
            irkit.PassManager.parse(pipeline).run(module)
        for functions in (
            irkit.interpret(module),
            irkit.jit(module, opt_level=2 if pipeline else 0),
        ):
            found |= {functions.variable(*arguments), functions.constant()}
    return found


@pytest.mark.parametrize(
    ("kind", "type", "point"),
    [("maxsi", "i32", ""), ("maximumf", "f32", ".0"), ("maxnumf", "f32", ".0")],
)
def test_masked_lane_is_not_counted(kind, type, point):
    """The unmasked twin must not be taken for the masked reduction, nor the reverse."""
    reduction = f"vector.reduction <{kind}>, %v : vector<3x{type}> into {type}"
    body = f"""
      %others = arith.constant dense<[-7{point}, -3{point}, 0{point}]> : vector<3x{type}>
      %v = vector.insert %last, %others[2] : {type} into vector<3x{type}>
      %mask = vector.create_mask %count : vector<3xi1>
      %before = {reduction}
      %masked = vector.mask %mask {{ {reduction} }} : vector<3xi1> -> {type}
      %after = {reduction}
      return %before, %masked, %after : {type}, {type}, {type}"""
    constants = f"%count = arith.constant 2 : index %last = arith.constant 5{point} : {type}"
    types = f"({type}, {type}, {type})"
    assert results(f"%count: index, %last: {type}", constants, body, types, 2, 5) == {(5, -3, 5)}


def test_masked_reduction_stays_under_its_mask_in_a_loop():
    body = """
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %v = arith.constant dense<[1, 10, 100]> : vector<3xindex>
      %total = scf.for %count = %zero to %trips step %one iter_args(%sum = %zero) -> index {
        %mask = vector.create_mask %count : vector<3xi1>
        %part = vector.mask %mask { vector.reduction <add>, %v : vector<3xindex> into index }
          : vector<3xi1> -> index
        %next = arith.addi %sum, %part : index
        scf.yield %next : index
      }
      return %total : index"""
    assert results("%trips: index", "%trips = arith.constant 3 : index", body, "index", 3) == {12}


def test_identity_element_of_maxnumf():
    body = """
      %nans = arith.constant dense<0x7FC00000> : vector<4xf32>
      %v = vector.insert %x, %nans[1] : f32 into vector<4xf32>
      %largest = vector.reduction <maxnumf>, %v : vector<4xf32> into f32
      return %largest : f32"""
    constants = "%x = arith.constant 0xFF800000 : f32"
    assert results("%x: f32", constants, body, "f32", -math.inf) == {-math.inf}


def test_fma_rounds_once():
    body = """
      %v = vector.broadcast %x : f32 to vector<2xf32>
      %minus_one = arith.constant dense<-1.0> : vector<2xf32>
      %fused = vector.fma %v, %v, %minus_one : vector<2xf32>
      %lane = vector.extract %fused[1] : f32 from vector<2xf32>
      return %lane : f32"""
    constants = "%x = arith.constant 1.000244140625 : f32"
    assert results("%x: f32", constants, body, "f32", 1 + 2**-12) == {2**-11 + 2**-24}


@pytest.mark.parametrize("lanes", [2, 3, 4, 8, 16, 17, 64])
@pytest.mark.parametrize(("wide", "narrow"), [(64, 8), (64, 32), (32, 16), (16, 8)])
def test_masked_store_of_one_narrowed_lane(lanes, wide, narrow):
    """With AVX-512, LLVM 22.1.0 would store all the bits that the lane had before."""
    source, target = f"vector<{lanes}xi{wide}>", f"vector<{lanes}xi{narrow}>"
    text = f"""
    func.func @f(%in: memref<?xi{wide}>, %out: memref<?xi{narrow}>) {{
      %zero = arith.constant 0 : index
      %wide = vector.load %in[%zero] : memref<?xi{wide}>, {source}
      %narrow = arith.trunci %wide : {source} to {target}
      %first = vector.constant_mask [1] : vector<{lanes}xi1>
      vector.maskedstore %out[%zero], %first, %narrow
        : memref<?xi{narrow}>, vector<{lanes}xi1>, {target}
      return
    }}"""
    written = np.zeros(8, f"int{narrow}")
    irkit.jit(irkit.parse(text)).f(np.full(lanes, -1, f"int{wide}"), written)
    assert written.tolist() == [-1] + [0] * 7
