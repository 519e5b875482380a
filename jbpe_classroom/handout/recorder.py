"""Record which packages some code imports, itself or through modules of ours.

It must start before `jbpe` is imported. The build loads it into a kernel, as an extension.
"""

import builtins
import json
import os
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

RECORD = "JBPE_NEEDS"
"""The environment variable that names the file for a kernel's record."""


class Recorder:
    def __init__(self) -> None:
        self.imported: set[str] = set()
        self.on_loading: dict[str, set[str]] = defaultdict(set)
        """What each module of ours imports. It runs only once, but later importers need as much."""
        self.usual_import, builtins.__import__ = builtins.__import__, self.noting_import

    def noting_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module = self.usual_import(name, globals, locals, fromlist, level)
        importer = str((globals or {}).get("__name__"))
        is_statement = not isinstance(fromlist, list)  # Compiled code passes a list.
        if is_statement and importer.partition(".")[0] in ("jbpe", "__main__"):
            names = {name, name.partition(".")[0]}
            for item in fromlist or ():
                taken = getattr(module, item, None)
                if name.startswith("jbpe"):  # It may be a module, or come from one on first use.
                    names |= {f"{name}.{item}", getattr(taken, "__module__", name)}
            self.imported |= names
            if locals is globals:
                self.on_loading[importer] |= names
        return module

    def packages(self) -> list[str]:
        """Those that were imported since this was last asked."""
        found: set[str] = set()
        while self.imported:
            found.add(module := self.imported.pop())
            if module.startswith("jbpe"):
                self.imported |= self.on_loading[module] - found
        packages = {module.partition(".")[0] for module in found}
        return sorted(packages - {"jbpe", *sys.stdlib_module_names})


def load_ipython_extension(shell: Any) -> None:
    recorder, by_count = Recorder(), {}

    def note(result: Any) -> None:
        by_count[result.execution_count] = recorder.packages()
        Path(os.environ[RECORD]).write_text(json.dumps(by_count))

    shell.events.register("post_run_cell", note)


def print_added_packages(config_file: str) -> None:
    """What the exercises that a `course.toml` adds import, besides what their lessons do."""
    recorder = Recorder()
    from jbpe.course.catalog import load_lesson
    from jbpe.course.config import Config

    config = Config.read(config_file)
    lessons = [name for name in config.changes if config.added(name)]
    for name in lessons:
        load_lesson(name)
    recorder.packages()
    for name in lessons:
        config.lesson(name)
    print("", json.dumps(recorder.packages()), sep="\n")  # Their files may print too.


if __name__ == "__main__":
    print_added_packages(sys.argv[1])
