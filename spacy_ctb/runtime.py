"""Thread pools and the garbage collector, which left alone waste much of the time."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


@contextmanager
def batch_work(*, with_torch: bool = False) -> Iterator[None]:
    """Run one batch with the cycle collector paused, and numpy on one thread if others run too.

    A batch makes many short-lived lists and no cycles, so collecting costs a sixth of the time
    for nothing. Idle BLAS threads spin, which slows torch and other workers several times over.
    """
    with ExitStack() as undo:
        if with_torch or multiprocessing.parent_process() is not None:
            undo.enter_context(_controller().limit(limits=1, user_api="blas"))
        if gc.isenabled():
            gc.disable()
            undo.callback(gc.enable)
        yield


@cache
def make_torch_safe_to_fork() -> None:
    """torch's thread pool does not survive a fork, so `n_process=2` would hang."""

    def use_one_thread() -> None:
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=use_one_thread)
