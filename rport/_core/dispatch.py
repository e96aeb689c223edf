"""Generic functions, which choose their method by the class of their first argument."""

import inspect
from collections.abc import Callable, Iterable
from functools import singledispatch, wraps
from typing import Any, ParamSpec, Protocol, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R", covariant=True)
F = TypeVar("F", bound=Callable[..., Any])


class Generic(Protocol[P, R]):
    """A function made by `generic`."""

    __name__: str

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R: ...

    def register(self, cls: type) -> Callable[[F], F]:
        """Decorate the method for `cls` and its subclasses."""

    def has_method(self, x: object) -> bool:
        """Whether a method other than the default takes `x`."""


def list_keywords(function: Any, names: Iterable[str]) -> None:
    """Add to `function`'s signature the names that its ``**`` takes, for a notebook to complete."""
    signature = inspect.signature(function)
    *own, passed_on = signature.parameters.values()
    function.passes_on = sorted(set(names) - signature.parameters.keys())
    listed = [inspect.Parameter(x, passed_on.KEYWORD_ONLY, default=...) for x in function.passes_on]
    function.__signature__ = signature.replace(parameters=[*own, *listed, passed_on])


def generic(default: Callable[P, R]) -> Generic[P, R]:
    """`functools.singledispatch`, with a first argument that may also be given by name, as in R."""
    methods = singledispatch(default)
    first = next(iter(inspect.signature(default).parameters))

    @wraps(default)
    def call(*args: Any, **kwargs: Any) -> R:
        if not args and first in kwargs:
            args = (kwargs.pop(first),)
        method = methods.dispatch(type(args[0])) if args else default
        return method(*args, **kwargs)

    def has_method(x: object) -> bool:
        return methods.dispatch(type(x)) is not default

    vars(call).update(register=methods.register, has_method=has_method)
    # The registry reads these two, to record and judge each class's method.
    vars(call).update(methods=methods.registry, dispatch=methods.dispatch)
    return cast(Generic[P, R], call)
