//! Counts of lost and won sums, and lists of losing positions.
