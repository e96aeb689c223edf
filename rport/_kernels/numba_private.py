"""Every use of numba's private API. `tests/kernels/test_numba_private.py` tries each one."""

import functools
import gc
import operator
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, serialize
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.cpu import CPUContext
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.misc.appdirs import AppDirs

from rport._kernels import cache, first_run, short_forms
from rport._runtime.interrupts import interrupts_held


def array_parts(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """Within an intrinsic, an array's `data` and `shape`."""
    return context.make_array(kind)(context, builder, array)


def address_of(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    """Within an intrinsic, the pointer to offset `at` of an array's memory."""
    data = context.data_model_manager[kind].get(builder, array, "data")
    return builder.gep(data, [at])


def on_stack(builder: Any, value: Any) -> Any:
    """Within an intrinsic, a pointer to a copy of a value that lasts until the function returns."""
    return cgutils.alloca_once_value(builder, value)


def type_attributes(kind: type, resolve: Callable[[Any, str], Any]) -> None:
    """Tell numba the type of each attribute of a class of types."""

    @infer_getattr
    class Attributes(AttributeTemplate):
        key = kind
        generic_resolve = staticmethod(resolve)


def call_llvm(builder: Any, name: str, result: ir.Type, *values: Any) -> Any:
    """Within an intrinsic, call one of LLVM's own functions."""
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def wrap_calls(dispatcher: Any, wrapper: Callable[..., Any]) -> None:
    """Make Python's calls go through ``wrapper(function, *arguments)``. Kernels' calls do not."""
    dispatcher.__class__ = _WrappedDispatcher
    dispatcher.wrapper = wrapper


class _WrappedDispatcher(CPUDispatcher):
    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.wrapper(super().__call__, *arguments, **named)


def compact(function: Any) -> Any:
    """Mark a kernel whose loops LLVM need not unroll or vectorise, which halves its work."""
    function.is_compact = True
    return function


class _KernelLibrary(JITCodeLibrary):
    """A kernel's LLVM code. It is optimised once, as a whole, after its steps are copied in."""

    is_compact = False

    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:
            if function.name.startswith("_ZN7cpython"):  # It only unpacks Python's arguments.
                function.attributes.add("noinline")
                function.attributes.add("optnone")
            elif self.is_compact and not function.is_declaration:
                function.attributes.add("optsize")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _finalize_final_module(self) -> None:
        with interrupts_held():  # LLVM calls Python back, and drops any exception.
            super()._finalize_final_module()


class _StepLibrary(_KernelLibrary):
    """numba would optimise and assemble each step on its own too, and again in each caller."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LoopCompiler(Compiler):
    """Kernels are plain loops, which gain nothing from these passes but a longer compilation."""

    _IDLE_PASSES = ("inline_closure_likes", "inline_overloads", "nopython_rewrites")

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [x for x in pipeline.passes if x[0].name() not in self._IDLE_PASSES]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        if not numba.config.BOUNDSCHECK:
            self.state.targetctx.__class__ = _ShortFormContext  # It is this compilation's copy.
        return super().compile_extra(function)


class _ShortFormContext(CPUContext):
    def get_function(self, function: Any, signature: Any, *rest: Any, **named: Any) -> Any:
        operation = function.typing_key if isinstance(function, types.Function) else function
        emit = short_forms.short_form(self.data_model_manager, operation, signature)
        if emit is None:
            return super().get_function(function, signature, *rest, **named)
        return lambda builder, values, loc=None: emit(builder, values)

    def get_getattr(self, kind: Any, name: str) -> Any:
        if name != "shape" or not isinstance(kind, types.Array):
            return super().get_getattr(kind, name)
        models = self.data_model_manager
        return lambda _, builder, kind, array, name: short_forms.shape(models, builder, kind, array)


@contextmanager
def _remembering_operators() -> Iterator[None]:
    """numba works out the type of each `+` or `x[i]` anew, several times: a fifth of its time.

    It compiles under one lock, so no other thread's code meets this.
    """
    before = types.Function.get_call_type
    types.Function.get_call_type = _call_type
    try:
        yield
    finally:
        types.Function.get_call_type = before


def _call_type(function: Any, context: Any, arguments: Any, named: Any) -> Any:
    if named or getattr(function.typing_key, "__module__", None) != operator.add.__module__:
        return _plain_call_type(function, context, arguments, named)
    return _operator_type(function, context, tuple(arguments))


@functools.cache
def _operator_type(function: Any, context: Any, arguments: Any) -> Any:
    return _plain_call_type(function, context, arguments, {})


_plain_call_type = types.Function.get_call_type


class _KernelCompiler(_LoopCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        self.state.library.is_compact = hasattr(function, "is_compact")
        was_collecting = gc.isenabled()
        gc.disable()  # numba makes so many objects that collections take an eighth of its time.
        try:
            with first_run.notice(function), _remembering_operators():
                return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class _StepCompiler(_LoopCompiler):
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx  # A copy, made for this compilation.
        self.state.library = _StepLibrary(context.codegen(), function.__name__)
        # numba knows a step by a C function of its own. This one raises if Python calls it.
        context.get_executable = lambda *_: object().__format__
        return super().compile_extra(function)


# Options of `numba.njit`.
KERNEL = {"no_cfunc_wrapper": True, "pipeline_class": _KernelCompiler}
STEP = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True, "pipeline_class": _StepCompiler}
NO_REFERENCE_COUNTS = {"_nrt": False}


def cache_folders() -> list[Path]:
    """Where numba would cache: in NUMBA_CACHE_DIR, or else beside the package or with the user."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "rport")]
    users = AppDirs(appname="numba", appauthor=False).user_cache_dir
    return [Path(__file__).parent / "__pycache__", Path(users, "rport")]


def use_cache(dispatcher: Any, fingerprint: str) -> None:
    """Keep a function's machine code in `cache`. `fingerprint` stands for its source."""
    dispatcher._cache = _Cache(dispatcher.py_func, fingerprint)


class _Cache(NullCache):
    """numba's own cache misses a change to a callee, trusts damaged files and reuses file names."""

    def __init__(self, function: Callable[..., Any], fingerprint: str) -> None:
        self._function, self._fingerprint = function, fingerprint

    def load_overload(self, signature: Any, context: Any) -> Any:
        folders, name = cache_folders(), self._name(signature, context)
        content = cache.read(folders, name)
        if content is None and self._function.__module__.startswith(f"{__package__}."):
            content = first_run.from_second_process(self._function, folders, name)
        if content is None:
            return None
        with interrupts_held():
            rtsys.initialize(context)  # All that machine code needs of numba's slow `refresh`.
            return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Those are addresses in this process.
            name = self._name(signature, compiled.target_context)
            cache.write(cache_folders(), name, serialize.dumps(compiled._reduce()))

    def _name(self, signature: Any, context: Any) -> str:
        processor = context.codegen().magic_tuple()
        key = cache.digest(self._fingerprint, str(signature), processor)
        return f"{self._function.__name__.strip('<>')}-{key}"
