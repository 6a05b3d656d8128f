//! The native layer of the Python package: requests and reports as JSON, and what JSON would be too slow for.

mod array;
mod commands;
mod convert;
mod function;
mod job;
mod law;
mod survey;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use grundy::cli::embedded;

    #[pymodule_export]
    use crate::{
        array::Cells,
        commands::{main, names_rule_file, plot, read, read_list, run, table, tests, write},
        convert::{digits, number},
        function::Search,
        law::Formula,
        survey::{Survey, csv, examine},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const WIN: i64 = embedded::WIN;
    #[pymodule_export]
    const ILLEGAL: i64 = embedded::ILLEGAL;
}

/// What a call fails with: an exception on its way through, or an error that will become one.
#[derive(Debug)]
enum Failure {
    Raised(PyErr),
    Engine(grundy::Error),
}

type Result<T> = std::result::Result<T, Failure>;

impl From<PyErr> for Failure {
    fn from(exception: PyErr) -> Failure {
        Failure::Raised(exception)
    }
}

impl From<grundy::Error> for Failure {
    fn from(error: grundy::Error) -> Failure {
        Failure::Engine(error)
    }
}

/// JSON that does not fit a request has an argument of the wrong type in it.
impl From<serde_json::Error> for Failure {
    fn from(cause: serde_json::Error) -> Failure {
        Failure::Raised(pyo3::exceptions::PyTypeError::new_err(cause.to_string()))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        let error = match failure {
            Failure::Raised(exception) => return exception,
            Failure::Engine(error) => error,
        };
        Python::attach(|py| {
            let arguments = (format!("{:?}", error.kind()), error.to_string());
            let made = py.import("grundy._errors").and_then(|errors| errors.call_method1("from_native", arguments));
            made.map_or_else(|exception| exception, PyErr::from_value)
        })
    }
}
