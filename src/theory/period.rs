//! Periods of sequences of heaps.
