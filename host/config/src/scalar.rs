//! Reads a value's text as a number or a boolean.

use crate::{Diagnostic, Entry};

impl Entry {
    /// A finite number. C#'s suffix, as in `2f`, is let through.
    pub fn number(&self) -> Result<f64, Diagnostic> {
        finite(self.value()).ok_or_else(|| {
            let has_comma = finite(&self.value().replace(',', "")).is_some();
            let hint = "write decimals with a point, and thousands with no separator";
            self.not_a("a finite number").hint(has_comma.then(|| hint.to_owned()))
        })
    }

    pub fn non_negative(&self) -> Result<f64, Diagnostic> {
        Some(self.number()?).filter(|n| *n >= 0.0).ok_or_else(|| self.not_a("0 or more"))
    }

    pub fn integer(&self) -> Result<i64, Diagnostic> {
        let whole = |number: f64| (number.fract() == 0.0 && number.abs() < 9e15).then_some(number);
        let parsed = self.value().parse().ok();
        let parsed = parsed.or_else(|| finite(self.value()).and_then(whole).map(|n| n as i64));
        parsed.ok_or_else(|| self.not_a("a whole number"))
    }

    /// Numbers divided by commas or spaces, as in vectors, colours and curve keys.
    pub fn numbers(&self) -> Result<Vec<f64>, Diagnostic> {
        let text = self.value().trim_start_matches('(').trim_end_matches(')');
        let pieces = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|p| !p.is_empty());
        pieces.map(finite).collect::<Option<_>>().ok_or_else(|| self.not_a("finite numbers"))
    }

    pub fn boolean(&self) -> Result<bool, Diagnostic> {
        self.value().to_ascii_lowercase().parse().map_err(|_| self.not_a("true or false"))
    }

    /// The error for a value that is not what its key calls for.
    pub fn not_a(&self, wanted: &str) -> Diagnostic {
        self.error(format!("`{}` must be {wanted}, not `{}`", self.key(), self.value()))
    }
}

fn finite(text: &str) -> Option<f64> {
    let digits = text.strip_suffix(['f', 'F']).unwrap_or(text);
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}
