"""Results that are kept for as long as the object that they are about."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar


class _Owner(Protocol):
    @property
    def memo(self) -> dict[object, Any]: ...


Owner = TypeVar("Owner", bound=_Owner)
P = ParamSpec("P")
T = TypeVar("T")


def memoised(work: Callable[Concatenate[Owner, P], T]) -> Callable[Concatenate[Owner, P], T]:
    """Cache in the first argument's `memo`. An `lru_cache` would keep alive the plan of every past preview."""

    @wraps(work)
    def recall(owner: Owner, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (work, args, *kwargs.items())
        try:
            result: T = owner.memo[key]
            return result
        except KeyError:
            pass  # so that an error in the work is not chained to this one
        result = owner.memo[key] = work(owner, *args, **kwargs)
        return result

    return recall
