//! Automata over digits, and first-order formulas on them. Nothing here knows of games.
