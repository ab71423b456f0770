"""Other packages, each imported when it is first wanted."""

from __future__ import annotations

import importlib
from typing import Any


def module(name: str) -> Any:
    """The module, or an error that names the extra which installs it."""
    package = name.partition(".")[0]
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        # It may be one that the package imports and does not declare, as pyAgrum does IPython.
        absent = (error.name or package).partition(".")[0]
        advice = f"this needs {absent}: pip install 'imset[{package}]'"
        raise ModuleNotFoundError(advice, name=error.name) from error
