//! The back end for native plugins.
