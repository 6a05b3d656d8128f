//! The right answers where the soundness campaign, a fuzzer or a reader has found wrong ones.

mod commands;
mod formulas;
mod methods;
mod proofs;
mod rules;
