"""`whichside compile` leaves nothing for a first request, or a new container, to compile."""

import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
UNREACHED = """
import gc, importlib, sys
from whichside.cli.commands.compile import compile_kernels
from whichside.common.jit import _LazyKernel
from whichside.common.kernel_cache import _contents

compile_kernels()
for module in sys.argv[1:]:
    importlib.import_module(module)
kernels, reached = [each for each in gc.get_objects() if type(each) is _LazyKernel], set()
list(_contents([each for each in kernels if each._compiled.signatures], reached))
print(*(each.__name__ for each in kernels if each.__wrapped__ not in reached))
"""


def test_every_kernel_is_reached():
    modules = [
        ".".join(path.relative_to(ROOT / "services").with_suffix("").parts)
        for path in ROOT.glob("services/**/*.py")
        if "\n@kernel" in path.read_text(encoding="utf-8")
    ]
    assert modules
    unreached = subprocess.check_output([sys.executable, "-c", UNREACHED, *modules], text=True)
    assert unreached.split() == [], "use them in cli/commands/compile.py, or delete them"


def test_the_image_holds_kernels_for_any_processor_and_no_mount_hides_them():
    recipe = (ROOT / "deploy/Dockerfile").read_text()
    assert recipe.index("NUMBA_CPU_NAME=generic") < recipe.index("RUN whichside compile")
    container = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["x-part"]
    assert not {"platform", "volumes"} & set(container)
    pod = yaml.safe_load((ROOT / "deploy/kubernetes/part/deployment.yaml").read_text())
    (container,) = pod["spec"]["template"]["spec"]["containers"]
    assert [mount["mountPath"] for mount in container["volumeMounts"]] == ["/tmp"]
