//! search.

pub fn race() {}
