//! The values of a law, quickly.

use std::time::Duration;

use grundy::commands::law::Restored;
use grundy::{Budget, ErrorKind, Position};
use pyo3::prelude::*;

use crate::job::{self, Limits};
use crate::{Result, convert};

/// Most evaluations take far less time than a thread takes to start, so this long is spent without one.
const MOMENT: Duration = Duration::from_millis(2);

#[pyclass(frozen, module = "grundy._native")]
pub struct Formula {
    law: Restored,
    limits: Limits,
}

impl Formula {
    fn at<T: Send>(
        &self,
        position: &Bound<PyAny>,
        evaluate: fn(&Restored, &Position, &Budget) -> std::result::Result<T, grundy::Error>,
    ) -> Result<T> {
        let (py, position) = (position.py(), convert::to_position(position)?);
        match evaluate(&self.law, &position, &Budget::untimed().with_time(MOMENT)) {
            Err(error) if error.kind() == ErrorKind::OutOfTime => {
                job::run(py, self.limits, |budget| Ok(evaluate(&self.law, &position, budget)?))
            }
            outcome => Ok(outcome?),
        }
    }
}

#[pymethods]
impl Formula {
    #[new]
    fn new(py: Python, reported: &str, limits: Limits) -> Result<Formula> {
        let law = job::run(py, limits, |budget| Ok(Restored::new(serde_json::from_str(reported)?, budget)?))?;
        Ok(Formula { law, limits })
    }

    fn value<'py>(&self, position: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        Ok(convert::from_value(position.py(), &self.at(position, Restored::value)?)?)
    }

    fn winner(&self, position: &Bound<PyAny>) -> Result<String> {
        Ok(self.at(position, Restored::winner)?.to_string())
    }
}
