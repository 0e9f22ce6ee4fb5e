//! Names with wildcards.

/// Matches whole strings: `*` is any run of characters, and `?` is one.
#[derive(Clone)]
pub struct Pattern {
    text: Box<str>,
    first_wildcard: Option<usize>,
}

impl Pattern {
    pub fn new(text: &str) -> Pattern {
        let first_wildcard = text.bytes().position(|byte| byte == b'*' || byte == b'?');
        Pattern { text: text.into(), first_wildcard }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The one string that matches, if there are no wildcards.
    pub fn literal(&self) -> Option<&str> {
        self.first_wildcard.is_none().then_some(&self.text)
    }

    /// What every match starts with.
    pub fn prefix(&self) -> &str {
        &self.text[..self.first_wildcard.unwrap_or(self.text.len())]
    }

    /// What every match ends with.
    pub fn suffix(&self) -> &str {
        self.text.rsplit(['*', '?']).next().unwrap_or_default()
    }

    pub fn matches_everything(&self) -> bool {
        &*self.text == "*"
    }

    #[inline]
    pub fn matches(&self, text: &str) -> bool {
        match self.first_wildcard {
            None => *self.text == *text,
            Some(at) => {
                text.strip_prefix(self.prefix()).is_some_and(|rest| glob(&self.text[at..], rest))
            }
        }
    }
}

/// On a mismatch only the latest `*` need take more, so no pattern takes exponential time.
fn glob(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern.chars(), text.chars());
    let mut latest_star = None;
    loop {
        match pattern.next() {
            Some('*') if pattern.as_str().is_empty() => return true,
            Some('*') => latest_star = Some((pattern.clone(), text.clone())),
            wanted => match (wanted, text.next()) {
                (None, None) => return true,
                (Some(wanted), Some(found)) if wanted == '?' || wanted == found => {}
                _ => {
                    let Some((after_star, untaken)) = &mut latest_star else { return false };
                    if untaken.next().is_none() {
                        return false;
                    }
                    (pattern, text) = (after_star.clone(), untaken.clone());
                }
            },
        }
    }
}
