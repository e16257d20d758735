//! Lays out the text of a spec.
