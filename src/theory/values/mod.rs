//! Nim-values.
