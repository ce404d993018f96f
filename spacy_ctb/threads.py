"""Keeping thread pools from fighting over the same cores."""

import multiprocessing
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def share_cores(*, with_torch: bool = False) -> AbstractContextManager[Any]:
    """Hold numpy to one thread in a worker process, or between calls to torch.

    Idle BLAS threads spin, which slows whatever else is running several times over.
    """
    if with_torch or multiprocessing.parent_process() is not None:
        limit: AbstractContextManager[Any] = _controller().limit(limits=1, user_api="blas")
        return limit
    return nullcontext()


@cache
def make_torch_safe_to_fork() -> None:
    """torch's thread pool does not survive a fork, so `n_process=2` would hang."""

    def use_one_thread() -> None:
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=use_one_thread)
