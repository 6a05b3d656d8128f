//! Properties of theorems.
