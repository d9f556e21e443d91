"""The restrictions that a child applies to itself before it runs submitted code.

The nono library restricts file access, with Landlock on Linux and Seatbelt on macOS. On Linux, a
seccomp allowlist denies what Landlock does not cover. docs/sandbox.md lists the guarantees.
"""

import ctypes
import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil

import mdalab
from mdalab.files import MB
from mdalab.grading.execution.protocol import WorkerConfig
from mdalab.paths import DATA, PACKAGE

SYSTEM_PATHS = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom"),
    *("/System/Library", "/Library/Fonts", "/opt/homebrew/Cellar", "/usr/local/Cellar"),
)
PROC_SELF_FILES = ("maps", "stat", "statm", "status")
PR_SET_PDEATHSIG = 1


class Sandbox:
    """Prepared once in the worker, and entered by each child. If disabled, only limits apply."""

    def __init__(self, config: WorkerConfig) -> None:
        self.is_enabled = config.sandbox
        self._config = config
        self._hidden_paths = [config.root_directory, *config.hidden_paths]
        self._preparation_error: Exception | None = None
        if self.is_enabled:
            try:
                self._prepare_policy()
            except (ImportError, OSError, RuntimeError, ValueError) as error:
                self._preparation_error = error  # each child reports it

    def enter(self, working_directory: Path) -> None:
        """Confine this process irreversibly, or raise."""
        if self._preparation_error:
            raise self._preparation_error
        os.chdir(working_directory)
        sys.path[:0] = [str(working_directory), ""]  # as in a kernel, imports follow `%cd`
        sys.dont_write_bytecode = True
        tempfile.tempdir = str(working_directory)
        os.environ.pop("MPLCONFIGDIR")
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(working_directory)))
        if self._config.uses_fork:
            self._set_resource_limits()
        if self.is_enabled:
            self._apply_policy(working_directory)

    def _prepare_policy(self) -> None:
        if find_spec("nono_py") is None:
            raise ImportError(
                "the sandbox library, nono-py, is not installed. It has no build for Python 3.15 "
                "or later: to grade, install mdalab with Python 3.14."
            )
        import nono_py

        support = nono_py.support_info()
        if not support.is_supported:
            raise RuntimeError(support.details)
        python_libraries = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
        libraries = (*self._config.library_paths, *python_libraries, *map(Path, SYSTEM_PATHS))
        self._capabilities = nono_py.CapabilitySet()
        for root in {*(path.resolve() for path in libraries), PACKAGE, DATA}:
            for path in _find_allowed_subtrees(root, self._hidden_paths):
                self._allow_path(path, nono_py.AccessMode.READ)
        self._allow_path(Path(os.devnull), nono_py.AccessMode.READ_WRITE)
        for search_path in (sys.path, mdalab.__path__):
            for mirror in list(self._create_import_mirrors(search_path)):
                self._allow_path(mirror, nono_py.AccessMode.READ)
                search_path.append(str(mirror))
        if sys.platform == "linux":
            from mdalab.grading.execution.child.system_calls import build_syscall_filter

            self._syscall_filter = build_syscall_filter()
        else:
            self._capabilities.block_network()
            self._capabilities.platform_rule("(deny process-fork)")

    def _create_import_mirrors(self, search_path: Sequence[str]) -> Iterator[Path]:
        """Yield a directory of symbolic links for each import directory with a hidden descendant.

        Python must list a directory to import from it, and such a directory cannot be listed.
        """
        for directory in map(Path, search_path):
            resolved = directory.resolve()
            is_library = directory in self._config.library_paths or resolved == PACKAGE
            if is_library and any(path.is_relative_to(resolved) for path in self._hidden_paths):
                mirror = Path(tempfile.mkdtemp(dir=self._config.root_directory))
                for entry in directory.iterdir():
                    (mirror / entry.name).symlink_to(entry)
                yield mirror

    def _allow_path(self, path: Path, mode: object) -> None:
        with suppress(FileNotFoundError, PermissionError):
            capabilities = self._capabilities
            allow = capabilities.allow_path if path.is_dir() else capabilities.allow_file
            allow(str(path), mode)  # type: ignore[arg-type]

    def _set_resource_limits(self) -> None:
        """Set the kernel's limits. The grader polls the same quantities, and usually acts first."""
        import resource

        limits = self._config.limits
        maxima = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_NOFILE: 256,
            resource.RLIMIT_FSIZE: limits.scratch_mb * MB,
            resource.RLIMIT_CPU: limits.notebook_cpu_seconds + limits.cpu_seconds + 1,
        }
        if sys.platform == "linux":
            maxima[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + limits.memory_mb * MB
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        for resource_id, maximum in maxima.items():
            with suppress(ValueError):  # a stricter limit already applies
                resource.setrlimit(resource_id, (int(maximum), int(maximum)))

    def _apply_policy(self, working_directory: Path) -> None:
        import nono_py

        self._allow_path(working_directory, nono_py.AccessMode.READ_WRITE)
        if sys.platform == "linux":
            for name in PROC_SELF_FILES:
                self._allow_path(Path(f"/proc/{os.getpid()}/{name}"), nono_py.AccessMode.READ)
        nono_py.apply(self._capabilities)
        if sys.platform == "linux":
            self._syscall_filter.load()
        with suppress(PermissionError):
            (self._config.root_directory / "worker.log").read_bytes()
            raise RuntimeError("the sandbox was applied, but a file outside it is still readable.")


def _find_allowed_subtrees(path: Path, hidden_paths: Sequence[Path]) -> Iterator[Path]:
    """Yield the largest subtrees of `path` without a hidden path, since rules cannot deny."""
    if path in hidden_paths or not path.exists():
        return
    if not any(hidden.is_relative_to(path) for hidden in hidden_paths):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():  # a rule would apply to the link's target
            yield from _find_allowed_subtrees(entry, hidden_paths)
