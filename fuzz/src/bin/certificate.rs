//! A certificate, read and verified.

#![no_main]

use grundy::commands::verify;
use grundy_fuzz::{budget, show, text};

libfuzzer_sys::fuzz_target!(|file: &str| show(verify::run(&verify::Request { certificate: text(file) }, &budget())));
