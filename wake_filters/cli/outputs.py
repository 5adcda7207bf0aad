"""Where the commands write. An output is whole or absent, and never takes an input's place."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.errors import SettingError


def prepare(arguments: argparse.Namespace, suffix: str) -> Path:
    """The output's path, checked before any work is done, and with its folder made."""
    output: Path = arguments.output
    if output.suffix != suffix or output.is_dir():
        raise SettingError(f"--output is {output}. Name a file that ends in {suffix}.")
    output.parent.mkdir(parents=True, exist_ok=True)
    return output


@contextmanager
def file_with_folder(
    arguments: argparse.Namespace, suffix: str, folder_suffix: str, data_files: Iterable[Path]
) -> Iterator[tuple[Path, Path]]:
    """Drafts of the output and of the folder beside it, which move into place if all goes well."""
    file = prepare(arguments, suffix)
    folder = file.with_suffix(folder_suffix)
    others = (getattr(arguments, name, None) for name in ("model_file", "layout_file"))
    _clear(file, folder, [*data_files, *map(Path, filter(None, others))], arguments.overwrite)
    with TemporaryDirectory(prefix=".draft-", dir=file.parent) as drafts:
        draft_file, draft_folder = Path(drafts, file.name), Path(drafts, folder.name)
        draft_folder.mkdir()
        yield draft_file, draft_folder
        draft_folder.rename(folder)
        draft_file.rename(file)


def _clear(file: Path, folder: Path, inputs: Iterable[Path], overwrite: bool) -> None:
    earlier = [path for path in (file, folder) if path.exists()]
    for source in inputs if earlier else ():
        places = [source, *source.absolute().parents, *source.resolve().parents]
        if any(place.exists() and place.samefile(path) for place in places for path in earlier):
            raise SettingError(f"{file} would replace the input {source}. Choose another --output.")
    if earlier and not overwrite:
        raise SettingError(f"{earlier[0]} exists. Choose another --output, or add --overwrite.")
    file.unlink(missing_ok=True)
    if folder in earlier:
        shutil.rmtree(folder)
