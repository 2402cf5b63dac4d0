"""Every arith op goes to mlir-opt and back, and broken ones are refused."""

import pytest

import irkit
from irkit.dialects import arith, llvm
from irkit.dialects.meaning import FloatBinary, FloatUnary

PARAMETERS = """%i: i32, %x: index, %f: f32, %h: f16, %s: f8E8M0FNU, %q: f4E2M1FN, %c: i1,
    %v: vector<4xi32>, %m: vector<4xi1>, %t: tensor<?xf32>, %r: memref<4xi32>"""

PLAIN = "ceildivsi ceildivui floordivsi remsi remui andi ori xori minsi maxsi minui maxui"
FLOAT = "addf subf mulf divf remf minimumf maximumf minnumf maxnumf"
LINES = [
    *(f"{name} %v, %v {{note}} : vector<4xi32>" for name in PLAIN.split()),
    *(f"{name} %i, %i overflow<nsw, nuw> : i32" for name in ("addi", "subi", "muli", "shli")),
    *(f"{name} %x, %x exact : index" for name in ("divsi", "divui", "shrsi", "shrui")),
    *(f"{name} %t, %t fastmath<nnan,nsz> : tensor<?xf32>" for name in FLOAT.split()),
    *(f"cmpi {name}, %v, %v : vector<4xi32>" for name in arith.IntPredicate.__members__),
    *(f"cmpf {name}, %f, %f fastmath<fast> : f32" for name in arith.FloatPredicate.__members__),
    *(f"truncf %f {name} : f32 to f16" for name in arith.RoundingMode.__members__),
    "addi %i, %i : i32",
    "negf %f : f32",
    "constant true",
    "constant {note} -0.0 : f8E4M3FN",
    "constant dense<[1, 2]> : vector<2xindex>",
    "select %c, %r, %r : memref<4xi32>",
    "select %c, %v, %v : vector<4xi32>",
    "select %m, %v, %v {note} : vector<4xi1>, vector<4xi32>",
    "extsi %i : i32 to i64",
    "extui %m : vector<4xi1> to vector<4xi8>",
    "trunci %i : i32 to i1",
    "trunci %i overflow<nuw> : i32 to i8",
    "sitofp %i : i32 to bf16",
    "uitofp %c : i1 to f64",
    "fptosi %t : tensor<?xf32> to tensor<?xi8>",
    "fptoui %h : f16 to i64",
    "extf %h : f16 to f32",
    "extf %h fastmath<none> : f16 to f32",
    "truncf %f upward fastmath<contract> {note} : f32 to f8E5M2",
    "bitcast %f : f32 to i32",
    "bitcast %r : memref<4xi32> to memref<4xf32>",
    "index_cast %x : index to i8",
    "index_cast %r : memref<4xi32> to memref<4xindex>",
    "index_castui %v : vector<4xi32> to vector<4xindex>",
    "addui_extended %v, %v : vector<4xi32>, vector<4xi1>",
    "mulsi_extended %i, %i : i32",
    "mului_extended %x, %x : index",
    "scaling_extf %q, %s fastmath<fast> : f4E2M1FN, f8E8M0FNU to f32",
    "scaling_truncf %f, %f toward_zero : f32, f32 to f4E2M1FN",
]


def function_of(lines):
    return f"func.func @f({PARAMETERS}) {{\n" + "\n".join(lines) + "\nreturn\n}"


def test_every_op_round_trips(assert_mlir_round_trip):
    assert {line.split()[0] for line in LINES} == set(arith.arith.ops)
    assert_mlir_round_trip(function_of(f"arith.{line}" for line in LINES))


def test_ub_round_trips(assert_mlir_round_trip):
    lines = ["ub.poison : i32", "ub.poison {note} <#ub.poison> : memref<?xf32>", "ub.unreachable"]
    assert_mlir_round_trip(function_of([*lines, "^next:"]))


def intrinsic_line(cls):
    if issubclass(cls, FloatUnary | FloatBinary | llvm.Fma | llvm.FMulAdd):
        count = len(cls.declaration.operands.fields)
        flags = "<{fastmathFlags = #llvm.fastmath<nnan>}>"
        operands, types = ", ".join(["%f"] * count), ", ".join(["f32"] * count)
        return f'"{cls.name}"({operands}) {flags} : ({types}) -> f32'
    if cls is llvm.CtPop:
        return "llvm.intr.ctpop(%i) : (i32) -> i32"
    if cls in (llvm.CtLz, llvm.CtTz, llvm.Abs):
        flag = "is_int_min_poison" if cls is llvm.Abs else "is_zero_poison"
        return f'"{cls.name}"(%i) <{{{flag} = true}}> : (i32) -> i32'
    result = "!llvm.struct<(i32, i1)>" if "overflow" in cls.name else "i32"
    return f'"{cls.name}"(%i, %i) : (i32, i32) -> {result}'


def test_the_llvm_intrinsics_round_trip(assert_mlir_round_trip):
    classes = [cls for cls in llvm.llvm.ops.values() if "math_intrinsics" in cls.__module__]
    assert len(classes) > 40
    assert_mlir_round_trip(function_of(map(intrinsic_line, classes)))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("addi %f, %f : f32", "must be a signless integer or index"),
        ("addf %i, %i : i32", "must be a float"),
        ("extsi %i : i32 to i32", "must widen"),
        ("extui %i : i32 to index", "must be a signless integer"),
        ("truncf %h : f16 to bf16", "must narrow"),
        ("sitofp %v : vector<4xi32> to f32", "one shape"),
        ("extsi %i : i32 to vector<4xi64>", "one shape"),
        ("scaling_truncf %t, %s : tensor<?xf32>, f8E8M0FNU to tensor<?xf16>", "one shape"),
        ("bitcast %f : f32 to i64", "cannot cast f32 to i64"),
        ("bitcast %x : index to i64", "cannot cast index to i64"),
        ("index_cast %i : i32 to i64", "cannot cast i32 to i64"),
        ("index_cast %r : memref<4xi32> to index", "cannot cast"),
        ("scaling_extf %f, %s : f32, f8E8M0FNU to f16", "must widen"),
        ("constant 1 : ui8", "signless"),
        ("select %m, %i, %i : vector<4xi1>, i32", "cannot choose"),
    ],
)
def test_broken_ops_are_refused(line, message):
    with pytest.raises(irkit.IRError, match=message):
        irkit.parse(function_of([f"arith.{line}"])).verify()


def test_an_op_on_tensors_is_named_when_it_cannot_be_lowered():
    module = irkit.parse(
        "func.func @f() {\n%t = arith.constant dense<1.0> : tensor<2xf32>\nreturn }"
    )
    with pytest.raises(irkit.IRError, match=r"2:1.*'arith.constant' op was not converted"):
        irkit.PassManager.parse("convert-to-llvm").run(module)
