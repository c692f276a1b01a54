//! Play against a person.
