//! The proof of a law, as `law --explain` prints it.

use std::io::{self, Write};

use super::paragraph;
use crate::base::Evidence;
use crate::law::{Argument, Basis};

/// `law` is the formula, in lines.
pub fn argument(argument: &Argument, law: &str, evidence: Evidence, out: &mut impl Write) -> io::Result<()> {
    let is_guess = evidence == Evidence::Conjectured;
    paragraph(&format!("{}. {}", if is_guess { "Conjecture" } else { "Claim" }, argument.claim), 0, out)?;
    writeln!(out)?;
    law.lines().try_for_each(|line| writeln!(out, "    {line}"))?;
    writeln!(out, "\n{}.", if is_guess { "Evidence" } else { "Proof" })?;
    for (number, step) in (1..).zip(&argument.steps) {
        let lead = format!("{number}. ");
        let mark = if step.by == Basis::Machine { " (checked by machine)" } else { "" };
        write!(out, "\n{lead}")?;
        paragraph(&format!("{}{mark}. {}", step.title, step.text), lead.len(), out)?;
        for case in &step.cases {
            write!(out, "{:1$}- ", "", lead.len())?;
            paragraph(case, lead.len() + 2, out)?;
        }
    }
    Ok(())
}
