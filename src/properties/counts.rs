//! Properties of counts.
