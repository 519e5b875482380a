"""How the course reaches a student: in a browser, on Colab, or in a folder on a laptop.

contents                    what one hand-out holds, with `tailoring` and `navigation` applied
browser, colab, laptop      its files for each place; `folder` writes them
recorder, reading           what a cell imports, and how it looks where that is lacking
workspace                   a student's own folder, and its updates
"""
