"""`--load`: importing a user's dialects and passes."""

import importlib
import importlib.util
import os
import sys
import traceback
from pathlib import Path

from irkit.core import IRError, Location, UnknownLocation
from irkit.core.location import PythonLocation


def load_user_code(name: str) -> None:
    """Import a Python file, a package's folder, or a module that the current folder can import."""
    is_module = all(part.isidentifier() for part in name.split(".")) and not name.endswith(".py")
    try:
        if is_module:
            _import_module(name)
        else:
            _import_path(name)
    except IRError as error:
        raise error.locate(_place_in_user_code(error)) from None


def _place_in_user_code(error: IRError) -> Location:
    """The innermost line that led to `error` and is not in irkit or in generated code."""
    place: Location = UnknownLocation()
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("irkit", "importlib") and os.path.isfile(frame.f_code.co_filename):
            place = PythonLocation(frame.f_code.co_filename, line, 1)
    return place


def _import_module(name: str) -> None:
    _add_import_folder(Path.cwd())
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise IRError(f"cannot load {name}: there is no module '{error.name}'") from None


def _import_path(name: str) -> None:
    path = Path(name).resolve()
    file = path / "__init__.py" if path.is_dir() else path
    if not file.is_file() or file.suffix != ".py":
        raise IRError(f"cannot load {name}: there is no such Python file or package")
    if any(getattr(module, "__file__", None) == str(file) for module in list(sys.modules.values())):
        return
    _add_import_folder(path.parent)
    # Under its own name, a file that its neighbours import is still run only once.
    module_name = path.stem
    while _names_another_file(module_name, file):
        module_name += "_"
    specification = importlib.util.spec_from_file_location(module_name, file)
    assert specification is not None and specification.loader is not None
    module = sys.modules[module_name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)


def _names_another_file(module_name: str, file: Path) -> bool:
    if module_name in sys.modules:
        return True
    found = importlib.util.find_spec(module_name) if module_name.isidentifier() else None
    return found is not None and found.origin != str(file)


def _add_import_folder(folder: Path) -> None:
    # Last, so that a user's `types.py` or `math.py` hides nothing that irkit imports later.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
