"""Our speed beside our peers', measured in one run. See `docs/performance.md`.

Each module here with a `main(options)` is a benchmark, which `python -m benchmarks NAME` runs.
"""
