"""The LLVM types that builtin types become."""

from irkit.core import Type, TypeConverter, implements
from irkit.core.builtin import FloatType, FunctionType, IndexType, IntegerType, VectorType
from irkit.dialects import llvm
from irkit.passes.to_llvm.interfaces import ToLLVMType


@implements(ToLLVMType)
def convert_integer(type: IntegerType, converter: TypeConverter) -> Type:
    return IntegerType(type.width)


@implements(ToLLVMType)
def convert_index(type: IndexType, converter: TypeConverter) -> Type:
    return IntegerType(converter.target.index_width)


@implements(ToLLVMType)
def convert_float(type: FloatType, converter: TypeConverter) -> Type:
    """A float that LLVM lacks, such as fp8, is kept as its bits."""
    return type if llvm.is_compatible(type) else IntegerType(type.bit_width)


@implements(ToLLVMType)
def convert_vector(type: VectorType, converter: TypeConverter) -> Type:
    return VectorType(type.shape or (1,), converter.convert(type.element_type), type.scalable)


@implements(ToLLVMType)
def convert_function(type: FunctionType, converter: TypeConverter) -> Type:
    return llvm.ptr


def convert_signature(type: FunctionType, converter: TypeConverter) -> llvm.FuncType:
    """The signature of a lowered function. Several results become one struct."""
    outputs = converter.expand_all(type.outputs)
    result = llvm.StructType(outputs) if len(outputs) > 1 else next(iter(outputs), llvm.void)
    return llvm.FuncType(result, converter.expand_all(type.inputs))
