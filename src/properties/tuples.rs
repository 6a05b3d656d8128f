//! Properties of tuples.
