//! Properties of automata.
