"""Everything needed to define dialects, patterns and passes. The core knows only `builtin`."""

from irkit.core.ir.operation import Op, OpInterface  # isort: skip (the classes below need it)

from irkit.core.analysis.cache import analyze
from irkit.core.analysis.dominance import Dominance, Dominators, DominatorTree
from irkit.core.analysis.order import definitions_first, post_order, reverse_post_order
from irkit.core.builtin import Module
from irkit.core.collector import collector_paused
from irkit.core.define.annotations import (
    Operand,
    Operands,
    OptionalOperand,
    OptionalResult,
    Result,
    Results,
    Successor,
    ValueLike,
)
from irkit.core.define.codecs import Codec
from irkit.core.define.constraints import TypeConstraint
from irkit.core.define.dialect import Dialect, dialects, find_op_class
from irkit.core.define.specifiers import given, infer, prop, region, same_as, successor
from irkit.core.errors import DeclarationError, Diagnostic, IRError, ParseError, VerificationError
from irkit.core.interfaces.calls import CallLike, FunctionLike
from irkit.core.interfaces.effects import (
    Convergent,
    Effect,
    EffectKind,
    MemoryEffects,
    NoEffects,
    Pure,
    RecursiveEffects,
    Removability,
    Speculatable,
    is_speculatable,
    own_effects,
)
from irkit.core.interfaces.evaluation import ConstantLike, Elementwise, Evaluable, HandlesPoison
from irkit.core.interfaces.regions import RegionBranch, RegionEdge, region_edges, region_exits
from irkit.core.interfaces.structure import (
    Branch,
    Commutative,
    DefaultDialect,
    IsolatedFromAbove,
    ReturnLike,
    Terminator,
    require_types,
)
from irkit.core.interfaces.symbols import (
    Symbol,
    SymbolName,
    SymbolTable,
    SymbolUser,
    lookup_symbol,
    nearest_symbol_table,
    symbol_references,
)
from irkit.core.interfaces.types import ConstantAttribute, NormalizingType
from irkit.core.interpret.evaluate import constant_value, evaluate_op, taken_successor
from irkit.core.interpret.values import POISON, CannotEvaluate, Poison, UndefinedBehavior
from irkit.core.ir.attribute import (
    Attribute,
    AttributeInterface,
    Type,
    TypeInterface,
    nested_attributes,
)
from irkit.core.ir.block import Block
from irkit.core.ir.builder import Builder, detached
from irkit.core.ir.changes import Listener, revision
from irkit.core.ir.erasure import erase_all
from irkit.core.ir.interface import attach, implements
from irkit.core.ir.region import Region
from irkit.core.ir.symbol_index import symbol_name
from irkit.core.ir.value import Value, as_value
from irkit.core.location import (
    CallSiteLocation,
    FileLocation,
    FusedLocation,
    Location,
    NameLocation,
    UnknownLocation,
)
from irkit.core.pipeline.dumping import PrintIR
from irkit.core.pipeline.instrumentation import Instrumentation
from irkit.core.pipeline.manager import PassManager, run_passes
from irkit.core.pipeline.passes import Pass, define_pass, passes
from irkit.core.pipeline.pipeline import Pipeline
from irkit.core.rewrite.casts import reconcile_casts
from irkit.core.rewrite.conversion import ConversionError, ConvertibleOp, DialectConversion
from irkit.core.rewrite.conversion_rewriter import (
    Converted,
    DialectConversionRewriter,
    OperandsInfo,
)
from irkit.core.rewrite.folding import Folder, build_constant, is_foldable, materialize
from irkit.core.rewrite.greedy import apply_patterns
from irkit.core.rewrite.pattern import Pattern, canonical
from irkit.core.rewrite.rewriter import Replacement, Rewriter
from irkit.core.rewrite.type_conversion import ConvertibleType, TypeConverter
from irkit.core.target import Target, targets
from irkit.core.text.attribute_parser import AttributeParser
from irkit.core.text.parser import Argument, Parser, ParsingRegions
from irkit.core.text.printer import Printed, PrintedRegion, Printer
from irkit.core.text.reader import parse, parse_attribute, parse_type
from irkit.core.trampoline import Task, run_task

__all__ = [
    "POISON",
    "Argument",
    "Attribute",
    "AttributeInterface",
    "AttributeParser",
    "Block",
    "Branch",
    "Builder",
    "CallLike",
    "CallSiteLocation",
    "CannotEvaluate",
    "Codec",
    "Commutative",
    "ConstantAttribute",
    "ConstantLike",
    "Convergent",
    "ConversionError",
    "Converted",
    "ConvertibleOp",
    "ConvertibleType",
    "DeclarationError",
    "DefaultDialect",
    "Diagnostic",
    "Dialect",
    "DialectConversion",
    "DialectConversionRewriter",
    "Dominance",
    "DominatorTree",
    "Dominators",
    "Effect",
    "EffectKind",
    "Elementwise",
    "Evaluable",
    "FileLocation",
    "Folder",
    "FunctionLike",
    "FusedLocation",
    "HandlesPoison",
    "IRError",
    "Instrumentation",
    "IsolatedFromAbove",
    "Listener",
    "Location",
    "MemoryEffects",
    "Module",
    "NameLocation",
    "NoEffects",
    "NormalizingType",
    "Op",
    "OpInterface",
    "Operand",
    "Operands",
    "OperandsInfo",
    "OptionalOperand",
    "OptionalResult",
    "ParseError",
    "Parser",
    "ParsingRegions",
    "Pass",
    "PassManager",
    "Pattern",
    "Pipeline",
    "Poison",
    "PrintIR",
    "Printed",
    "PrintedRegion",
    "Printer",
    "Pure",
    "RecursiveEffects",
    "Region",
    "RegionBranch",
    "RegionEdge",
    "Removability",
    "Replacement",
    "Result",
    "Results",
    "ReturnLike",
    "Rewriter",
    "Speculatable",
    "Successor",
    "Symbol",
    "SymbolName",
    "SymbolTable",
    "SymbolUser",
    "Target",
    "Task",
    "Terminator",
    "Type",
    "TypeConstraint",
    "TypeConverter",
    "TypeInterface",
    "UndefinedBehavior",
    "UnknownLocation",
    "Value",
    "ValueLike",
    "VerificationError",
    "analyze",
    "apply_patterns",
    "as_value",
    "attach",
    "build_constant",
    "canonical",
    "collector_paused",
    "constant_value",
    "define_pass",
    "definitions_first",
    "detached",
    "dialects",
    "erase_all",
    "evaluate_op",
    "find_op_class",
    "given",
    "implements",
    "infer",
    "is_foldable",
    "is_speculatable",
    "lookup_symbol",
    "materialize",
    "nearest_symbol_table",
    "nested_attributes",
    "own_effects",
    "parse",
    "parse_attribute",
    "parse_type",
    "passes",
    "post_order",
    "prop",
    "reconcile_casts",
    "region",
    "region_edges",
    "region_exits",
    "require_types",
    "reverse_post_order",
    "revision",
    "run_passes",
    "run_task",
    "same_as",
    "successor",
    "symbol_name",
    "symbol_references",
    "taken_successor",
    "targets",
]
