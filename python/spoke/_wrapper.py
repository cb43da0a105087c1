"""The base of the classes that stand for a SYCL object."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from typing_extensions import Self

    from . import _native


class Wrapper:
    """Two wrappers are equal if they stand for the same object."""

    _handle: _native.Handle

    @classmethod
    def _of(cls, handle: _native.Handle) -> Self:
        wrapper = object.__new__(cls)
        wrapper._handle = handle
        return wrapper

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wrapper) and self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"a {self.__name__} belongs to its process and cannot be pickled. Send a device's "
            "filter_string, and make the objects again."
        )

    @property
    def __name__(self) -> str:
        return str(type(self).__name__)

    def addressof_ref(self) -> int:
        """Returns the reference that the C API takes. It lasts as long as this object."""
        return self._handle.address


def type_name(value: object) -> str:
    kind = type(value)
    return f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")


def wrong_type(what: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{what} must be {expected}, not {type_name(value)}.")
