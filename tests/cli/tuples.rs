//! tuples.
