"""The pytest plugin beside nbval. It stands between the kernel and the grader.

It writes one line of JSON to standard output for each event, and reads the grader's replies from
standard input. A JUnit file would come only at the end, and never from a run that is killed.
"""

import ctypes
import json
import os
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import psutil
import pytest

from jbpe_classroom.grading.kernel import REMARK

PR_SET_CHILD_SUBREAPER = 36
END_OF_FILE = "\x04"
MOST_REMARKS = 5

# jsonschema, which nbformat uses, does without this optional package. Importing it would take
# longer than grading a plain-Python notebook, to check a format that no notebook contains.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


class Reporter:
    def __init__(self) -> None:
        self.pipe = os.fdopen(os.dup(1), "w", encoding="ascii")
        self.lock = threading.Lock()
        self.replies: queue.Queue[dict[str, Any]] = queue.Queue()
        self.started = False
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # The kernel must not inherit the pipe.

    def send(self, **event: Any) -> None:
        with self.lock:
            print(json.dumps(event), file=self.pipe, flush=True)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for path in {item.path for item in session.items}:
            path.unlink()  # The student's code starts in a folder with no notebook to read.

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> None:
        item.output_timeout = 600  # nbval's five seconds are too few on a busy machine.
        item.options.update(skip=False, check=False)  # Whatever a comment in the cell asks for.
        if not self.started:
            self.started = True
            kernel = item.parent.kernel
            kernel.execute_cell_input = lambda source, allow_stdin: kernel.kc.execute(
                source, allow_stdin=True, stop_on_error=False
            )
            _in_background(lambda: self.send(died=kernel.km.provisioner.process.wait()))
            _in_background(lambda: self.relay(kernel.kc, item))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> None:
        if call.when == "call":
            outputs = item.test_outputs or []
            errors = [f"{o['ename']}: {o['evalue']}"[:300] for o in outputs if "ename" in o]
            remarks = [o["data"][REMARK] for o in outputs if REMARK in o.get("data", {})]
            lines = [errors[0] if errors else _error(call), *remarks[:MOST_REMARKS]]
            # The error, or an empty line, and then a line for each remark.
            self.send(finished="\n".join(" ".join(str(line).split())[:300] for line in lines))
            item.test_outputs = None
        elif call.excinfo:
            self.send(failed=_error(call))

    def relay(self, client: Any, item: Any) -> None:
        """A probe asks as `input()` does. What it should print stays here, out of its reach."""
        expected = None
        while True:
            prompt = client.stdin_channel.get_msg()["content"]["prompt"]
            match _request(prompt):
                case {"check": name}:
                    self.send(check=name)
                case {"outcomes": outcomes, "printed": str(printed)}:
                    passed = not expected or item.compare_outputs(_out(printed), _out(expected))
                    self.send(outcomes=outcomes, passed=passed)
                case _:  # The student's own `input()`, which nobody is there to answer.
                    client.input(END_OF_FILE)
                    continue
            reply = self.replies.get()
            expected = reply.pop("expected", None)
            client.input(json.dumps(reply))

    def listen(self) -> None:
        """The grader holds our standard input open. If it is killed, nothing must stay behind."""
        with open(0, "rb", closefd=False) as lines, suppress(ValueError):
            for line in lines:
                self.replies.put(json.loads(line))
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
        os._exit(1)


def pytest_configure(config: pytest.Config) -> None:
    import nbval.kernel

    if sys.platform != "win32":  # Sockets in the folder need no network. Their paths must be short.
        manager = partial(nbval.kernel.KernelManager, transport="ipc", ip=".kernel")
        nbval.kernel.KernelManager = manager
    if sys.platform == "linux":  # Orphans become our children, where the grader looks for them.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    reporter = Reporter()
    _in_background(reporter.listen)
    config.pluginmanager.register(reporter)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(nextitem: pytest.Item | None) -> None:
    """After the last cell, wait to be killed together with whatever the kernel left running."""
    if nextitem is None:
        threading.Event().wait()


def _in_background(work: Callable[[], object]) -> None:
    threading.Thread(target=work, daemon=True).start()


def _request(prompt: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(prompt)


def _out(text: str) -> list[Any]:
    from nbformat import NotebookNode

    return [NotebookNode(output_type="display_data", data={"text/plain": text})]


def _error(call: Any) -> str:
    return str(call.excinfo.value)[:300] if call.excinfo else ""
