"""Annotation on Dask. Workers need spacy_ctb, the pipeline, and the files at the same paths."""

import glob
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import CtbError, first_line
from ..extras import import_extra
from ..files import list_files, open_bytes, read_lines
from ..formats.inputs import Entry
from ..formats.outputs import SUFFIXES
from ..pretrained import DEFAULT_PIPELINE
from ..progress import progress
from .annotation import Job

_SETTINGS_FILE = ".spacy-ctb.json"


def annotate_bag(texts: Any, model: str = DEFAULT_PIPELINE) -> Any:
    """Turn a Dask bag of texts into a lazy bag of the records that `to_record` gives."""
    return texts.map_partitions(partial(_records, Job(model=model, format="jsonl")))


def _records(job: Job, texts: Iterable[str]) -> list[dict[str, Any]]:
    chunks = job.chunks(map(Entry, texts))
    return [json.loads(part.data) for chunk in chunks for part in job.annotate(chunk)]


def annotate_shards(
    job: Job, paths: Sequence[Path], encoding: str, output: Path, scheduler: str
) -> tuple[int, int]:
    """Write a file under `output` for each input file. Returns how many were done and skipped."""
    distributed = import_extra("distributed", "dask")
    shards = _name_shards(paths, output.resolve(), SUFFIXES.get(job.format, f".{job.format}"))
    if Path(job.model).exists():
        job = replace(job, model=str(Path(job.model).resolve()))
    try:
        client = distributed.Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CtbError(f"{scheduler}: no Dask scheduler ({first_line(error)}); check it") from None
    with client:
        _claim(output, vars(job) | {"encoding": encoding})
        futures = {
            client.submit(_annotate_shard, job, source, encoding, target, pure=False): source
            for target, source in shards.items()
            if not _is_finished(source, target)
        }
        # All are waited for, so that one bad file does not cost the others their work.
        finished = list(progress(distributed.as_completed(futures, loop=client.loop), "files"))
        for future in finished:
            try:
                future.result()
            except distributed.KilledWorker:
                raise CtbError(f"{futures[future]}: workers keep dying on it; split it") from None
    return len(futures), len(shards) - len(futures)


def _name_shards(paths: Sequence[Path], output: Path, suffix: str) -> dict[Path, Path]:
    """Map each output file to its input. Folders keep their layout."""
    shards: dict[Path, Path] = {}
    for path in paths:
        if output.is_relative_to(path.resolve()) or path.resolve().is_relative_to(output):
            raise CtbError(f"{output}: overlaps the input {path}; choose another --output")
        for file in list_files([path]):
            target = output / f"{file.relative_to(path if path.is_dir() else path.parent)}{suffix}"
            if shards.setdefault(target, file.resolve()) != file.resolve():
                raise CtbError(f"{file}: named like {shards[target]}; give their common folder")
    return shards


def _claim(output: Path, settings: dict[str, Any]) -> None:
    """Finished shards are skipped, which is right only if the same settings made them."""
    record, data = output / _SETTINGS_FILE, json.dumps(settings).encode()
    if record.exists() and record.read_bytes() == data:
        return
    if output.exists() and any(file != record for file in output.iterdir()):
        raise CtbError(f"{output}: holds files made with other settings; choose another --output")
    with open_bytes(record) as stream:
        stream.write(data)


def _is_finished(source: Path, target: Path) -> bool:
    return target.exists() and target.stat().st_mtime_ns >= source.stat().st_mtime_ns


def _annotate_shard(job: Job, source: Path, encoding: str, target: Path) -> None:
    for left_by_dead_worker in target.parent.glob(f".{glob.escape(target.name)}.*.part"):
        left_by_dead_worker.unlink(missing_ok=True)
    with open_bytes(target) as stream:
        job.run([(str(source), read_lines(source, encoding))], stream)
