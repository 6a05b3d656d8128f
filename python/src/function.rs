//! A game whose moves are a Python function. It runs on the caller's thread, as a plain call would.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use grundy::cli::embedded::{Array, json};
use grundy::custom::{Move, Options, Ruleset, Solver};
use grundy::{Int, Query, Winner};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString};
use pyo3::{PyTraverseError, PyVisit};

use crate::array::Cells;
use crate::job::Limits;
use crate::{Failure, Result, convert};

/// A built-in such as `range` runs no Python code, so signals and other threads get their turn after
/// this many calls and moves: a few milliseconds.
const STEPS_PER_TURN: usize = 1 << 16;

type Objects<'py> = Vec<Bound<'py, PyAny>>;
/// Pairs of a part's number and what it becomes.
type Moves<'py> = Vec<(usize, Objects<'py>)>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Heap(Int),
    Other(Interned),
}

/// The first of the objects that are equal to it. Python compares each object once, in a dictionary,
/// where an exception of `__hash__` or `__eq__` has a way out.
#[derive(Clone)]
struct Interned(Arc<Py<PyAny>>);

impl PartialEq for Interned {
    fn eq(&self, other: &Interned) -> bool {
        self.0.is(&*other.0)
    }
}

impl Eq for Interned {}

impl Hash for Interned {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.as_ptr().hash(hasher);
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Heap(heap) => heap.fmt(f),
            Key::Other(Interned(object)) => Python::attach(|py| object.bind(py).fmt(f)),
        }
    }
}

impl Key {
    fn object<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Key::Heap(heap) => convert::from_int(py, heap),
            Key::Other(Interned(object)) => Ok(object.bind(py).clone()),
        }
    }
}

fn objects<'py>(py: Python<'py>, keys: &[Key]) -> PyResult<Objects<'py>> {
    keys.iter().map(|key| key.object(py)).collect()
}

/// One move or all, whichever were looked for.
fn found_moves(py: Python<'_>, one: Option<Move<Key>>, all: Option<Vec<Move<Key>>>) -> PyResult<Moves<'_>> {
    let moves = all.unwrap_or_else(|| one.into_iter().collect());
    moves.iter().map(|it| Ok((it.heap, objects(py, &it.to)?))).collect()
}

fn query(all_moves: bool) -> Query {
    if all_moves { Query::default().all_moves() } else { Query::default() }
}

struct Function {
    moves: Py<PyAny>,
    interned: Py<PyDict>,
    /// `numbers.Integral`, of which NumPy's integers are instances.
    integral: Py<PyAny>,
    steps: AtomicUsize,
}

impl Function {
    fn step(&self, py: Python) -> PyResult<()> {
        if self.steps.fetch_add(1, Relaxed).is_multiple_of(STEPS_PER_TURN) {
            py.detach(|| ());
            py.check_signals()?;
        }
        Ok(())
    }

    fn key(&self, object: &Bound<PyAny>) -> Result<Key> {
        let py = object.py();
        if object.is_exact_instance_of::<PyInt>() {
            return convert::to_int(object).map(Key::Heap);
        }
        let interned = self.interned.bind(py);
        let first = match interned.get_item(object)? {
            Some(first) => first,
            // A `bool` or an `IntEnum` stays what it is.
            None if !object.is_instance_of::<PyInt>() && object.is_instance(self.integral.bind(py))? => {
                return convert::to_int(object).map(Key::Heap);
            }
            None => interned.set_item(object, object).map(|()| object.clone())?,
        };
        Ok(Key::Other(Interned(Arc::new(first.unbind()))))
    }

    fn keys<'py>(&self, objects: impl IntoIterator<Item = Bound<'py, PyAny>>) -> Result<Vec<Key>> {
        objects.into_iter().map(|object| self.key(&object)).collect()
    }
}

impl Ruleset for Function {
    type Position = Key;
    type Error = Failure;

    fn moves(&self, from: &Key, options: &mut Options<Key>) -> Result<()> {
        Python::attach(|py| {
            let moves = self.moves.bind(py).call1((from.object(py)?,))?;
            // A string is iterable, but its letters are hardly what was meant.
            if moves.is_none() || moves.is_instance_of::<PyInt>() || moves.is_instance_of::<PyString>() {
                let message = format!("the function must return or yield moves, but at {from:?} it gave {moves:?}");
                return Err(PyTypeError::new_err(message).into());
            }
            for option in moves.try_iter()? {
                let option = option?;
                match option.cast::<PyList>() {
                    Ok(parts) => options.sum(&self.keys(parts)?)?,
                    Err(_) => options.position(self.key(&option)?)?,
                }
                self.step(py)?;
            }
            Ok(self.step(py)?)
        })
    }

    fn heap(&self, size: &Int) -> Option<Key> {
        Some(Key::Heap(size.clone()))
    }

    fn size(&self, position: &Key) -> Option<Int> {
        if let Key::Heap(size) = position { Some(size.clone()) } else { None }
    }
}

#[pyclass(module = "grundy._native")]
pub struct Search(Solver<Function>);

#[pymethods]
impl Search {
    #[new]
    fn new(py: Python, moves: Py<PyAny>) -> PyResult<Search> {
        let integral = py.import("numbers")?.getattr("Integral")?.unbind();
        Ok(Search(Solver::new(Function { moves, interned: PyDict::new(py).unbind(), integral, steps: 0.into() })))
    }

    /// The winner, the nim-sum, the values, the winning moves, and the grounds.
    fn solve<'py>(
        &mut self,
        py: Python<'py>,
        parts: Objects<'py>,
        all_moves: bool,
        guess: bool,
        limits: Limits,
    ) -> Result<(String, Bound<'py, PyAny>, Objects<'py>, Moves<'py>, String, String)> {
        let parts = self.0.ruleset().keys(parts)?;
        let query = if guess { query(all_moves).guess() } else { query(all_moves) };
        let solution = self.0.solve_with(&parts, &query, &limits.budget())?;
        let values = solution.values.iter().map(|value| convert::from_int(py, value)).collect::<PyResult<_>>()?;
        let moves = found_moves(py, solution.winning_move, solution.all_moves)?;
        let value = convert::from_int(py, &solution.value)?;
        Ok((solution.winner.to_string(), value, values, moves, solution.evidence.to_string(), solution.reason))
    }

    /// The winner in misère play, the winning moves, and the grounds.
    fn solve_misere<'py>(
        &mut self,
        py: Python<'py>,
        parts: Objects<'py>,
        all_moves: bool,
        limits: Limits,
    ) -> Result<(String, Moves<'py>, String, String)> {
        let parts = self.0.ruleset().keys(parts)?;
        let solution = self.0.solve_misere(&parts, &query(all_moves), &limits.budget())?;
        let moves = found_moves(py, solution.winning_move, solution.all_moves)?;
        Ok((solution.winner.to_string(), moves, solution.evidence.to_string(), solution.reason))
    }

    /// The values; in misère play, 0 for a lost heap and 1 for a won one.
    fn table(&mut self, first: &Bound<PyAny>, len: u64, misere: bool, limits: Limits) -> Result<Cells> {
        let first = convert::to_int(first)?;
        let heaps = (0..len).map(|index| Key::Heap(&first + Int::from(index)));
        let cells = if misere {
            let winners = self.0.misere_table(heaps, &limits.budget())?;
            Array::U8(winners.into_iter().map(|winner| u8::from(winner == Winner::First)).collect())
        } else {
            Array::U32(self.0.table(heaps, &limits.budget())?)
        };
        Ok(cells.into())
    }

    fn moves<'py>(&self, position: &Bound<'py, PyAny>, limits: Limits) -> Result<Vec<Objects<'py>>> {
        let moves = self.0.moves(&self.0.ruleset().key(position)?, &limits.budget())?;
        Ok(moves.iter().map(|parts| objects(position.py(), parts)).collect::<PyResult<_>>()?)
    }

    fn law(&mut self, losing: bool, misere: bool, limits: Limits) -> Result<Vec<u8>> {
        let budget = limits.budget();
        let law = match (misere, losing) {
            (true, _) => self.0.misere_law(&budget)?,
            (false, true) => self.0.losing_law(&budget)?,
            (false, false) => self.0.law(&budget)?,
        };
        Ok(json(&law, &budget)?)
    }

    /// The function may be a method of an object that holds the game.
    fn __traverse__(&self, visit: PyVisit) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.0.ruleset().moves)
    }
}
