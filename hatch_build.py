"""Compiles the kernels into the wheel, which is then for this platform and this Python.

HATCH_BUILD_NO_HOOKS=1 skips it. Any kernel that the wheel lacks is compiled at its first use.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        roots = [str(Path(self.root, name)) for name in self.build_config.dev_mode_dirs]
        # pip gives a build its packages through PYTHONPATH.
        paths = os.pathsep.join([*roots, *filter(None, [os.getenv("PYTHONPATH")])])
        environment = os.environ | {"PYTHONPATH": paths}
        if version != "editable":  # A checkout's kernels go to the user's cache.
            environment["NUMBA_CACHE_DIR"] = self._scratch.name
            build_data["force_include"][self._scratch.name] = "whichside/common/kernels"
            build_data.update(pure_python=False, infer_tag=True)
        command = [sys.executable, "-B", "-P", "-m", "whichside.cli.main", "compile"]
        subprocess.run(command, env=environment, check=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
