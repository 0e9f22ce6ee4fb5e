//! The error of a plugin's code.

use std::fmt;
use std::panic::Location;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Stops the module whose hook returns it. It knows the line that it came from.
///
/// `?` and `.into()` make one from a string or from any standard error.
#[derive(Debug)]
pub struct Error(Box<(String, &'static Location<'static>)>);

impl Error {
    pub fn message(&self) -> &str {
        &self.0.0
    }

    pub fn location(&self) -> &'static Location<'static> {
        self.0.1
    }
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for Error {
    #[cold]
    #[track_caller]
    fn from(error: E) -> Error {
        Error(Box::new((error.into().to_string(), Location::caller())))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message())
    }
}
