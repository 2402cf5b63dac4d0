"""The builtin function that repeats a launch by its plan, with no Python in between.

It raises no error about arguments itself. A call that fits no plan goes to Python, which either
refuses it or makes a plan for it.
"""

from irkit.kernel.cpu.native import cpython
from irkit.kernel.cpu.native.routines import (
    counting,
    give,
    return_if,
    routine,
    stack_memory,
    variable,
    when,
)
from irkit.kernel.cpu.native.running import run
from irkit.kernel.cpu.native.steps import are_equal, take_step
from irkit.kernel.cpu.native.words import WORD_BYTES, Record, Word
from irkit.kernel.cpu.records import MOST_SLOTS, Plan, Step

# Two such numbers multiply without overflow. Larger grids are left to Python.
_MOST_CUBES = 1 << 31
# The context has the Python function, then what keeps the plans' objects alive, then the plans.
_FIRST_PLAN = 2


@routine()
def launch(context: Word, arguments: Word, count: Word, keywords: Word) -> Word:
    """The first argument is the subscript."""
    items = cpython.tuple_items(context)
    cube_count, cube_dim = stack_memory(3 * WORD_BYTES), stack_memory(3 * WORD_BYTES)
    slots = stack_memory(MOST_SLOTS * WORD_BYTES)
    cubes = read_grid(arguments, count, cube_count, cube_dim)
    with when(cubes), counting(_FIRST_PLAN, cpython.first_field(context)) as number:
        plan = Record(Plan, cpython.bytes_data(items.item(number).get()))
        with when(is_same_call(plan, cube_dim, count - 1, keywords)):
            with when(take_steps(plan, arguments + WORD_BYTES, cube_count, slots)):
                give(run(plan.runtime.get(), plan.code.get(), slots, cubes))
            cpython.clear_error()
    cpython.clear_error()
    return cpython.vectorcall(items.item(0).get(), arguments, count, keywords)


@routine()
def read_grid(arguments: Word, count: Word, cube_count: Word, cube_dim: Word) -> Word:
    """The number of cubes, or 0 if the subscript is unusual."""
    return_if(count == 0)
    subscript = arguments.item(0).get()
    return_if(cpython.is_tuple(subscript) == 0)
    return_if(cpython.first_field(subscript) != 2)
    parts = cpython.tuple_items(subscript)
    return_if(read_triple(parts.item(1).address, cube_dim) == 0)
    return read_triple(parts.item(0).address, cube_count)


@routine()
def read_triple(holder: Word, triple: Word) -> Word:
    """Of the number or tuple that `holder` points to. Gives the product, or 0."""
    given = holder.item(0).get()
    items, length = variable(holder), variable(1)
    with when(cpython.is_tuple(given)):
        items.set(cpython.tuple_items(given))
        length.set(cpython.first_field(given))
    return_if((length.get() < 1) | (length.get() > 3))
    triple.item(1).set(1)
    triple.item(2).set(1)
    product = variable(1)
    with counting(0, length.get()) as axis:
        size = cpython.as_index(items.get().item(axis).get(), 0)
        product.set(product.get() * size)
        return_if((size < 1) | (size > _MOST_CUBES) | (product.get() > _MOST_CUBES))
        triple.item(axis).set(size)
    return product.get()


@routine(plan=Plan)
def is_same_call(plan: Record, cube_dim: Word, positional_count: Word, keywords: Word) -> Word:
    for axis, size in enumerate((plan.dim_x, plan.dim_y, plan.dim_z)):
        return_if(size.get() != cube_dim.item(axis).get())
    return_if(plan.positional_count.get() != positional_count)
    return are_equal(plan.keywords.get(), keywords)


@routine(plan=Plan)
def take_steps(plan: Record, arguments: Word, cube_count: Word, slots: Word) -> int:
    with counting(0, plan.step_count.get()) as number:
        step = Record(Step, plan.steps.get()).following(number)
        return_if(take_step(step, arguments, cube_count, slots) == 0)
    return True
