"""An annotation job as a stream of chunks, so that memory does not grow with the input."""

import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from spacy.language import Language

from ..errors import CtbError
from ..formats.inputs import Entry, make_doc, read_entries
from ..formats.outputs import Part, join, render
from ..loading import load, tree_replacers
from ..pretrained import DEFAULT_PIPELINE
from ..progress import progress
from ..runtime import batch_work

_loaded = threading.local()


class Chunk(NamedTuple):
    first: int
    entries: list[Entry]


@dataclass(frozen=True)
class Job:
    """Plain settings, so that a job can be sent to a worker."""

    model: str = DEFAULT_PIPELINE
    encoder: str | None = None
    input: str = "text"
    field: str = "text"
    format: str = "brackets"
    least_confident_first: bool = False
    chunk_characters: int = 40_000

    def pipeline(self) -> Language:
        """Loaded once for each thread, since a memory zone cannot be shared between threads."""
        if getattr(_loaded, "name", None) != (self.model, self.encoder):
            _loaded.nlp = load(self.model, encoder=self.encoder)
            _loaded.name = (self.model, self.encoder)
        nlp: Language = _loaded.nlp
        return nlp

    def chunks(self, entries: Iterable[Entry]) -> Iterator[Chunk]:
        chunk, size = Chunk(1, []), 0
        for entry in entries:
            chunk.entries.append(entry)
            size += len(entry.record or entry.text) + 8  # Even a blank line costs a Doc.
            if size >= self.chunk_characters:
                yield chunk
                chunk, size = Chunk(chunk.first + len(chunk.entries), []), 0
        if chunk.entries:
            yield chunk

    def annotate(self, chunk: Chunk) -> list[Part]:
        nlp = self.pipeline()
        # Frees the chunk's words afterwards, which the Vocab would otherwise keep for good.
        with nlp.memory_zone(), batch_work():
            docs = nlp.pipe(
                [make_doc(nlp, entry, self.input) for entry in chunk.entries],
                batch_size=len(chunk.entries),
                disable=tree_replacers(nlp) if self.input == "trees" else [],
            )
            keep_blanks = self.input in ("lines", "words") and not self.least_confident_first
            return render(list(docs), self.format, first=chunk.first, keep_blanks=keep_blanks)

    def run(
        self, sources: Iterable[tuple[str, Iterable[str]]], stream: IO[bytes], processes: int = 1
    ) -> None:
        """Annotate (name, lines) sources into one stream."""
        self.pipeline()  # A bad model fails at once, and forked workers share a good one.
        entries = (e for name, x in sources for e in read_entries(x, name, self.input, self.field))
        chunks = self.chunks(progress(entries, "lines", beside=stream))
        results = map(self.annotate, chunks) if processes == 1 else self._spread(chunks, processes)
        parts: Iterable[Part] = (part for result in _flushing(results, stream) for part in result)
        if self.least_confident_first:
            parts = sorted(parts, key=lambda part: part.confidence)
        stream.writelines(join(parts, self.format))

    def _spread(self, chunks: Iterable[Chunk], processes: int) -> Iterator[list[Part]]:
        pool = ProcessPoolExecutor(processes, initializer=_leave_interrupts_to_the_parent)
        # `pool.map` would read the whole input ahead.
        pending: deque[Future[list[Part]]] = deque()
        try:
            for chunk in chunks:
                pending.append(pool.submit(self.annotate, chunk))
                if len(pending) > 2 * processes:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
        except BrokenProcessPool:
            raise CtbError("a worker died, perhaps for lack of memory; try fewer --jobs") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _flushing(results: Iterable[list[Part]], stream: IO[Any]) -> Iterator[list[Part]]:
    for result in results:
        yield result
        stream.flush()


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
