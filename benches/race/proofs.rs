//! proofs.

pub fn race() {}
