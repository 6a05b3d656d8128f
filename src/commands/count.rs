//! The `count` command.
