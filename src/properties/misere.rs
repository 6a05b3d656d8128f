//! Properties of misere.
