//! Numbers and positions. Python's own conversion to and from text refuses more than 4,300 digits.

use grundy::cli::embedded::DIGITS;
use grundy::{Int, NimValue, Position};
use num_bigint::BigInt;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::Result;

/// The decimal digits of an integer, or of anything with `__index__`.
#[pyfunction]
pub fn digits(number: BigInt) -> Result<String> {
    if number.bits() > 4 * DIGITS {
        // The engine would refuse the digits, after a long wait for them.
        "9".repeat(DIGITS as usize + 1).parse::<Int>()?;
    }
    Ok(number.to_string())
}

#[pyfunction]
pub fn number(digits: &str) -> PyResult<BigInt> {
    digits.parse().map_err(|_| PyValueError::new_err("this is not a whole number"))
}

pub fn to_int(object: &Bound<PyAny>) -> Result<Int> {
    match object.extract::<u64>() {
        Ok(word) => Ok(word.into()),
        Err(_) => Ok(digits(object.extract()?)?.parse()?),
    }
}

pub fn from_int<'py>(py: Python<'py>, int: &Int) -> PyResult<Bound<'py, PyAny>> {
    match int.to_u64() {
        Some(word) => word.into_bound_py_any(py),
        None => number(&int.to_string())?.into_bound_py_any(py),
    }
}

pub fn to_position(object: &Bound<PyAny>) -> Result<Position> {
    match object.cast::<PyTuple>() {
        Ok(tuple) => tuple.iter().map(|item| to_int(&item)).collect::<Result<_>>().map(Position::Tuple),
        Err(_) => to_int(object).map(Position::Heap),
    }
}

pub fn from_value<'py>(py: Python<'py>, value: &NimValue) -> PyResult<Bound<'py, PyAny>> {
    value.number().map_or_else(|| value.to_string().into_bound_py_any(py), |number| from_int(py, number))
}
