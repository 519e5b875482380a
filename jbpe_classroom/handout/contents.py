"""What one hand-out holds, wherever it is to run. Nothing is copied that is not named here."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path

from jbpe._support.paths import MATERIAL
from jbpe.course.catalog import lesson_names
from jbpe.course.config import Config
from jbpe.course.notebooks import Notebook, cleared, needs_of, parsed, written
from jbpe.course.source import IN_A_WHEEL, SOURCES
from jbpe.handout.stamps import stamp_in, stamped
from jbpe_classroom.handout.navigation import START_PAGE, start_page
from jbpe_classroom.handout.settings import for_students, needs_of_added
from jbpe_classroom.handout.shipping import DATA, in_the_package, material, package_files
from jbpe_classroom.handout.tailoring import BUILT, tailored, with_links_held
from jbpe_classroom.handout.wheels import Files, wheel


@dataclass(frozen=True)
class Contents:
    lessons: list[str]
    config: Config

    @cached_property
    def notebooks(self) -> dict[str, Notebook]:
        """By path. The lessons still have their outputs."""
        found = {}
        for name in self.lessons:
            for path in (f"notebooks/{name}.ipynb", f"exercises/{name}.ipynb"):
                notebook = parsed((MATERIAL / path).read_bytes())
                found[path] = with_links_held(tailored(notebook, name, self.config), self.lessons)
            path = f"exercises/{name}.ipynb"
            if stamp_in(found[path]) is None:  # `tailored` found nothing to change.
                found[path] = stamped(found[path], "")
        found[START_PAGE] = start_page(self.lessons)
        return {path: n | {"metadata": n["metadata"] | {BUILT: True}} for path, n in found.items()}

    @cached_property
    def settings(self) -> Files:
        """The students' `course.toml` and the files that it names, by their paths from it."""
        return for_students(self.config, self.lessons)

    @cached_property
    def needs(self) -> set[str]:
        """Those of all the notebooks, and of the added exercises."""
        cells = [cell for notebook in self.notebooks.values() for cell in notebook["cells"]]
        return self.added_needs | needs_of(*cells)

    @cached_property
    def added_needs(self) -> set[str]:
        return needs_of_added(self.settings)

    def needing(self, need: str) -> list[str]:
        """The lessons in which some cell has `need`."""
        paths = (p for p, n in self.notebooks.items() if need in needs_of(*n["cells"]))
        return sorted({Path(path).stem for path in paths})

    def without_a_question(self) -> Iterator[str]:
        for lesson in self.lessons:
            for name in self.config.added(lesson):
                if "question" not in self.config.changes[lesson][name]:
                    table = f"[{lesson}.{name}]"
                    yield f'{table} has no question = "...", so the notebook gives examples'

    def material(self, outputs: bool) -> Files:
        """What the package finds under `MATERIAL`."""
        return {
            **{p: written(n if outputs else cleared(n)) for p, n in self.notebooks.items()},
            **{f"exercises/{name}": file for name, file in self.settings.items()},
            **material(*DATA),
        }

    def package(self) -> Files:
        """Of another lesson it has only the helper modules, and only if something names them."""
        files = package_files(self._is_marked)
        others = {}
        for lesson in set(lesson_names()) - set(self.lessons):
            inside = [name for name in files if name.startswith(f"{IN_A_WHEEL}/l{lesson}/")]
            others[lesson] = {name: files.pop(name) for name in inside}
        texts = [*self.settings.values(), *map(written, self.notebooks.values())]
        texts += [content for name, content in files.items() if name.startswith(IN_A_WHEEL)]
        for lesson, own in sorted(others.items()):
            if any(f"jbpe.course.lessons.l{lesson}".encode() in text for text in texts):
                files |= {name: own[name] for name in own if Path(name).name not in SOURCES}
        return files

    def _is_marked(self, lesson: str, question: str, points: float) -> bool:
        settings = self.config.changes.get(lesson, {}).get(question, {})
        return settings.get("points", points) > 0 or "file" in settings

    def wheel(self, outputs: bool = False, commands: bool = True) -> tuple[str, bytes]:
        """It requires nothing, so that to install it can replace nothing."""
        files = self.package() | in_the_package(self.material(outputs))
        if not commands:
            files = {name: file for name, file in files.items() if name.startswith("jbpe/")}
        return wheel("jbpe-course", metadata.version("jbpe-course"), files)
