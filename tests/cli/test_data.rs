//! test_data
