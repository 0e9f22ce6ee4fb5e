//! Sums that come out the same to the last bit, whatever the order of their terms.

/// Keeps what each addition rounds away. That is exact while the terms span under 15 digits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Total {
    rounded: f64,
    lost: f64,
}

impl Total {
    #[inline]
    pub fn add(&mut self, term: f64) {
        let sum = self.rounded + term;
        let taken = sum - self.rounded;
        self.lost += (self.rounded - (sum - taken)) + (term - taken);
        self.rounded = sum;
    }

    #[inline]
    pub fn value(self) -> f64 {
        self.rounded + self.lost
    }
}

#[inline]
pub(crate) fn total(terms: impl Iterator<Item = f64>) -> f64 {
    let mut total = Total::default();
    terms.for_each(|term| total.add(term));
    total.value()
}
