"""The examples in the manual, the docstrings and the notebook."""

import doctest
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import grundy

FOLDER = Path(__file__).parents[1]


def test_the_manual():
    page = FOLDER.parent / "docs" / "python.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert tried > 10 and not failed


def test_the_docstrings():
    runner, finder = doctest.DocTestRunner(), doctest.DocTestFinder()
    for thing in [grundy, grundy.Game, grundy.survey]:
        for test in finder.find(thing, module=False if thing is not grundy else None, globs=dict(vars(grundy))):
            runner.run(test)
    assert runner.tries > 8 and not runner.failures


def test_the_notebook():
    notebook = NotebookClient(nbformat.read(FOLDER / "examples" / "tour.ipynb", as_version=4)).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert (kinds.count("text/html"), kinds.count("image/png")) == (4, 2)
    assert sum("ConjectureWarning" in output.get("text", "") for output in outputs) == 1
