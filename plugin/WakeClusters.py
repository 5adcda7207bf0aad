"""The file that ParaView loads. It finds the wake_filters package and hands over its filters."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

_PACKAGE = "wake_filters"


def _import_package(folder: Path) -> None:
    """Import the package alone: on sys.path, `folder` could bring in a second NumPy or VTK."""
    spec = PathFinder.find_spec(_PACKAGE, [str(folder)])
    if spec is None or spec.loader is None:
        raise RuntimeError(
            f"There is no {_PACKAGE} folder in {folder}. Load WakeClusters.py from where it "
            "was shipped, or run `wake-clusters install`."
        )
    sys.modules[_PACKAGE] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[_PACKAGE])


def _set_up_imports() -> None:
    above = Path(__file__).resolve().parents[1]
    # `wake-clusters install` keeps here only what this ParaView lacks or cannot import.
    private = above / "packages" / sys.implementation.cache_tag
    if private.is_dir() and str(private) not in sys.path:
        sys.path.insert(0, str(private))
    if _PACKAGE not in sys.modules:
        # A wheel has this file inside the package; a checkout has it beside the package.
        _import_package(above.parent if (above / "__init__.py").exists() else above)


_set_up_imports()

from wake_filters.core.version import __version__  # noqa: E402
from wake_filters.panels.filters import *  # noqa: E402, F403

paraview_plugin_name = "WakeClusters"
paraview_plugin_version = __version__
