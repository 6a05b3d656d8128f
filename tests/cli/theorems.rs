//! theorems.
