//! Whatever knows the values of positions.

use super::Known;
use super::prove::Justification;
use crate::exact::Method;

pub(crate) enum ValueSource<'a> {
    Exact(Box<dyn Method + 'a>),
    Law(Known<'a>),
}

impl<'a> ValueSource<'a> {
    pub fn method(&mut self) -> &mut (dyn Method + 'a) {
        match self {
            ValueSource::Exact(method) => &mut **method,
            ValueSource::Law(known) => known,
        }
    }

    pub fn justification(&self) -> Justification {
        match self {
            ValueSource::Exact(method) => Justification::computed(method.reason()),
            ValueSource::Law(known) => known.justification(),
        }
    }
}
