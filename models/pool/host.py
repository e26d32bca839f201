"""The far end of a worker: it runs calls and packs what comes of them, in a process or in a Ray actor."""

import importlib
import pickle
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple


class Call(NamedTuple):
    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] | None = None
    installs: bool = False  # the result stays in the worker, as the first argument of every later call


class Host:
    def __init__(self) -> None:
        self._installed: tuple[object, ...] = ()

    def answer(self, message: bytes) -> bytes:
        """Run a packed Call. `unpack` gives its result, or raises its error."""
        try:
            call: Call = pickle.loads(message)
            result = call.function(*self._installed, *call.args, **call.kwargs or {})
            if call.installs:
                self._installed, result = (result,), None
            return pack((result, None))
        except BaseException as error:  # a panic in a Rust library is no Exception
            return pack_error(error)


def preload(module: str) -> None:
    importlib.import_module(module)


def pack(value: object) -> bytes:
    return pickle.dumps(value, protocol=5)


def unpack(message: bytes) -> Any:  # noqa: ANN401 (whatever the job returned)
    result, error = pickle.loads(message)
    if error is not None:
        raise error
    return result


def pack_error(error: BaseException) -> bytes:
    """Pack a copy that survives the journey, with the traceback as a note."""
    try:
        copy = pickle.loads(pack(error))
    except Exception:
        copy = None
    if not isinstance(copy, Exception) or isinstance(copy, StopIteration):
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note("In the worker:\n" + "".join(traceback.format_exception(error)))
    return pack((None, copy))
