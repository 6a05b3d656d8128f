//! A table's memory, lent to NumPy.

use grundy::cli::embedded::Array;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// `numpy.asarray` makes an array of it with no copy, and keeps it alive.
#[pyclass(frozen, module = "grundy._native")]
pub struct Cells {
    /// Never touched again, since NumPy may write to it.
    _owner: Box<dyn Send + Sync>,
    address: usize,
    len: usize,
    typestr: String,
}

impl Cells {
    fn new<T: Send + Sync + 'static>(mut cells: Vec<T>, kind: char) -> Cells {
        let typestr = format!("={kind}{}", size_of::<T>());
        Cells { address: cells.as_mut_ptr().expose_provenance(), len: cells.len(), typestr, _owner: Box::new(cells) }
    }
}

impl From<Array> for Cells {
    fn from(array: Array) -> Cells {
        match array {
            Array::U8(cells) => Cells::new(cells, 'u'),
            Array::U16(cells) => Cells::new(cells, 'u'),
            Array::U32(cells) => Cells::new(cells, 'u'),
            Array::Marked(cells) => Cells::new(cells, 'i'),
        }
    }
}

#[pymethods]
impl Cells {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.len,))?;
        interface.set_item("typestr", &self.typestr)?;
        interface.set_item("data", (self.address, false))?;
        Ok(interface)
    }
}
