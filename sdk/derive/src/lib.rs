//! `#[derive(Fields)]`.
