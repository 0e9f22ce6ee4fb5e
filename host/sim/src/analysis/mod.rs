//! Answers questions about a vessel without flying it.
