//! The workbench: a server, and the page that it serves.
