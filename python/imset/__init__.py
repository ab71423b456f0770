"""Provably optimal Bayesian networks from a data frame.

>>> result = imset.solve(frame)
>>> result.status, result.arrows, result.lines

Keyword arguments are named after the flags of the `imset` command, and `imset.options` lists them.
"""

from ._commands import (
    bootstrap,
    compare,
    cv,
    effect,
    evaluate,
    export,
    impute,
    inspect,
    learn,
    predict,
    sample,
    solve,
)
from ._errors import (
    Error,
    InfeasibleError,
    InputError,
    InputWarning,
    InternalError,
    InterruptedWarning,
    StoppedError,
    TooLargeError,
    UsageError,
)
from ._figures import Effect, Figures, Note, Validation
from ._knowledge import Knowledge
from ._native import VERSION
from ._result import Result

__version__ = VERSION

__all__ = [
    "Effect",
    "Error",
    "Figures",
    "InfeasibleError",
    "InputError",
    "InputWarning",
    "InternalError",
    "InterruptedWarning",
    "Knowledge",
    "Note",
    "Result",
    "StoppedError",
    "TooLargeError",
    "UsageError",
    "Validation",
    "bootstrap",
    "compare",
    "cv",
    "effect",
    "evaluate",
    "export",
    "impute",
    "inspect",
    "learn",
    "predict",
    "sample",
    "solve",
]

# Pickles and tracebacks then use the public names, so the private modules are free to change.
for _name in __all__:
    globals()[_name].__module__ = __name__
