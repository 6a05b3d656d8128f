//! periods.

pub fn race() {}
