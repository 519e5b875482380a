"""What a hand-out runs in a student's kernel.

in_browser, in_colab        getting ready there
refreshing, carrying        bringing one notebook up to date, with its answers
stamps                      which settings built a notebook
needs                       what each place has, as pyproject.toml lists it
"""
