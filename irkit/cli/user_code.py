"""`--load`: importing a user's dialects and passes."""

import importlib
import importlib.util
import sys
from pathlib import Path

from irkit.core import IRError


def load_user_code(name: str) -> None:
    """Import a Python file, a package's folder, or a module that the current folder can import."""
    if name.endswith(".py") or not all(part.isidentifier() for part in name.split(".")):
        _import_path(name)
    else:
        _import_module(name)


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
