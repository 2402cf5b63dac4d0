"""Programs that print, whose text must be that of mlir-runner in every engine."""

import pytest

import irkit

NUMBERS = r"""
func.func @main() {
  %true = arith.constant true
  vector.print %true : i1
  %byte = arith.constant -3 : i8
  vector.print %byte : i8 punctuation <comma>
  %unsigned = builtin.unrealized_conversion_cast %byte : i8 to ui8
  vector.print %unsigned : ui8
  %index = arith.constant -3 : index
  vector.print %index : index
  %singles = arith.constant
    dense<[1.5, 0x7FC00000, 0xFFC00000, 0xFF800000, -0.0, 1.0e20, 123456789.0]> : vector<7xf32>
  vector.print %singles : vector<7xf32>
  %double = arith.constant 1.23456789e-7 : f64
  vector.print %double : f64
  %halves = arith.constant dense<[1.2345, 0x7C00, 65504.0, 0x0001]> : vector<4xf16>
  vector.print %halves : vector<4xf16>
  %brain = arith.constant 1.2345 : bf16
  vector.print %brain : bf16
  %odd = arith.constant dense<[-3, 2]> : vector<2xi5>
  vector.print %odd : vector<2xi5> punctuation <no_punctuation>
  vector.print str "100%d %s \"é\"\n"
  vector.print str "cut\00short"
  vector.print punctuation <open>
  vector.print punctuation <close>
  vector.print
  return
}"""

LANES = """
func.func @main() {
  %two = arith.constant 2 : index
  %x = arith.constant -7 : i16
  %v = arith.constant dense<[1, 2, 3, -4]> : vector<4xi16>
  %spread = vector.broadcast %x : i16 to vector<3xi16>
  %one = vector.from_elements %x : vector<1xi16>
  %wide = vector.broadcast %one : vector<1xi16> to vector<2xi16>
  vector.print %wide : vector<2xi16>
  %inserted = vector.insert %x, %v[%two] : i16 into vector<4xi16>
  vector.print %inserted : vector<4xi16>
  %lane = vector.extract %v[%two] : i16 from vector<4xi16>
  %only = vector.to_elements %one : vector<1xi16>
  %lanes:4 = vector.to_elements %v : vector<4xi16>
  %rebuilt = vector.from_elements %lanes#3, %lane, %only : vector<3xi16>
  vector.print %rebuilt : vector<3xi16>
  %longer_first = vector.shuffle %v, %rebuilt [6, 0, 4, 3, 5] : vector<4xi16>, vector<3xi16>
  vector.print %longer_first : vector<5xi16>
  %longer_last = vector.shuffle %spread, %v [3, 2, 6] : vector<3xi16>, vector<4xi16>
  vector.print %longer_last : vector<3xi16>
  %bytes = vector.bitcast %v : vector<4xi16> to vector<8xi8>
  vector.print %bytes : vector<8xi8>
  %floats = vector.bitcast %v : vector<4xi16> to vector<1xf64>
  vector.print %floats : vector<1xf64>
  %steps = vector.step : vector<3xindex>
  vector.print %steps : vector<3xindex>
  %mask = vector.create_mask %two : vector<8xi1>
  vector.print %mask : vector<8xi1>
  %bits = vector.bitcast %mask : vector<8xi1> to vector<1xi8>
  vector.print %bits : vector<1xi8>
  %constant = vector.constant_mask [1] : vector<2xi1>
  vector.print %constant : vector<2xi1>
  %f = arith.constant dense<[1.5, -2.0]> : vector<2xf32>
  %fused = vector.fma %f, %f, %f : vector<2xf32>
  vector.print %fused : vector<2xf32>
  %zeros = arith.constant dense<-0.0> : vector<2xf32>
  %sum = vector.reduction <add>, %zeros : vector<2xf32> into f32
  vector.print %sum : f32
  return
}"""


@pytest.mark.parametrize("text", [NUMBERS, LANES], ids=["numbers", "lanes"])
def test_same_text_as_mlir(text, run_in_mlir, engines, interpret_lowered, capfd):
    expected = run_in_mlir(text)
    optimized = irkit.parse(text)
    irkit.PassManager.parse("canonicalize").run(optimized)
    for functions in [*engines(text), interpret_lowered(text), irkit.interpret(optimized)]:
        functions.main()
        assert capfd.readouterr().out == expected


def test_poison_cannot_be_printed():
    text = """
    func.func @main() {
      %v = arith.constant dense<1> : vector<2xi8>
      %lane = vector.extract %v[-1] : i8 from vector<2xi8>
      vector.print %lane : i8
      return
    }"""
    with pytest.raises(irkit.IRError, match=r"5:7: error: a poison value is printed"):
        irkit.interpret(irkit.parse(text)).main()


def test_native_code_refuses_wide_numbers():
    text = "func.func @f(%x: i128) { vector.print %x : i128 return }"
    with pytest.raises(irkit.IRError, match="cannot print i128 in native code"):
        irkit.jit(irkit.parse(text))
