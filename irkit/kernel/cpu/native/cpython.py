"""What the runtime uses of CPython's C API, and of the public layouts of objects."""

import ctypes

from irkit.core.builtin import i32
from irkit.kernel.cpu.native.routines import External
from irkit.kernel.cpu.native.words import WORD_BYTES, Place, Word

acquire_lock = External("PyThread_acquire_lock_timed", i32)
release_lock = External("PyThread_release_lock", None)
current_thread = External("PyThread_get_thread_ident")
release_gil = External("PyEval_SaveThread")
take_gil = External("PyEval_RestoreThread", None)
check_signals = External("PyErr_CheckSignals", i32)
clear_error = External("PyErr_Clear", None)
raise_no_memory = External("PyErr_NoMemory")
allocate = External("PyMem_RawMalloc")
free = External("PyMem_RawFree", None)
incref = External("Py_IncRef", None)
decref = External("Py_DecRef", None)
vectorcall = External("PyObject_Vectorcall")
get_attribute = External("PyObject_GetAttr")
dict_item = External("PyDict_GetItemWithError")
compare = External("PyObject_RichCompareBool", i32)
new_bytes = External("PyBytes_FromStringAndSize")
as_integer = External("PyLong_AsLongLongAndOverflow")
as_index = External("PyNumber_AsSsize_t")

EQUALS = 2
FOREVER = -1
_HEADER_BYTES = object.__basicsize__
_TUPLE_FLAG = 1 << 26
_type_flags = External("PyType_GetFlags")


class NumPyArray(ctypes.Structure):
    _fields_ = (
        ("_header", ctypes.c_char * _HEADER_BYTES),
        ("data", ctypes.c_void_p),
        ("rank", ctypes.c_int),
        ("shape", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("base", ctypes.c_void_p),
        ("dtype", ctypes.c_void_p),
        ("flags", ctypes.c_int),
    )


def type_of(value: Word) -> Word:
    return Place(value + (_HEADER_BYTES - WORD_BYTES)).get()


def is_tuple(value: Word) -> Word:
    return _type_flags(type_of(value)) & _TUPLE_FLAG


def first_field(value: Word) -> Word:
    """A cell's contents, a tuple's length, or the bits of a float or a NumPy scalar."""
    return Place(value + _HEADER_BYTES).get()


def tuple_items(value: Word) -> Word:
    return value + tuple.__basicsize__


def bytes_data(value: Word) -> Word:
    # The basic size counts the zero that ends the data.
    return value + (bytes.__basicsize__ - 1)
