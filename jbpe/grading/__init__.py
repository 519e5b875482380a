"""Submissions in, nbval, reports out. The commands in `jbpe.cli.grading` are the interface.

`collect` finds the files and `recognise` their lessons. For each notebook, `plan` picks the code
to run, `execute` runs it through nbval in a `sandbox`, and `marks` judges what the probes printed.
Only `probe` and `plugin` run beside a student's code. `classroom` writes the results.
"""
