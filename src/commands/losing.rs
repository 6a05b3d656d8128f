//! The `losing` command.
