"""Skip a notebook whose files cannot be fetched, as its other tests do."""

from tests.course.needs import prepare


def pytest_runtest_setup(item):
    if item.path.suffix == ".ipynb":
        prepare(item.path.stem)
