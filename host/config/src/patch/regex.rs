//! `^=`, in .NET's dialect.

use fancy_regex::{Captures, Error, Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::apply::Failure;
use super::limits::{Budget, Excess, check_value};

/// A search that passes one limit is charged for it and tried under the next, since the engine
/// does not say how much it has backtracked.
const BACKTRACK_LIMITS: [usize; 4] = [2_000, 16_000, 128_000, 1_000_000];
const STEPS_PER_BACKTRACK: usize = 4;
/// The letters that may follow a backslash.
const ESCAPES: &str = "AaBbcDdefGknPprSstuvWwxZz";

/// The patterns compiled so far, by their translated text and their limit.
#[derive(Default)]
pub struct Regexes(FxHashMap<(String, usize), Result<Regex, String>>);

impl Regexes {
    /// Applies `:pattern:replacement:` to a value.
    pub fn replace(
        &mut self,
        value: &str,
        rule: &str,
        budget: &mut Budget,
    ) -> Result<String, Failure> {
        let delimiter = rule.chars().next();
        let mut fields = delimiter.into_iter().flat_map(|delimiter| rule.split(delimiter).skip(1));
        let (Some(pattern), Some(replacement)) = (fields.next(), fields.next()) else {
            return Err(format!("`{rule}` is not of the form `:pattern:replacement:`").into());
        };
        let invalid = |reason: &str| format!("`{pattern}` is not a valid regex: {reason}");
        let translated = translate(pattern, value.ends_with('\n')).map_err(invalid)?;
        for limit in BACKTRACK_LIMITS {
            let regex = self.0.entry((translated.clone(), limit)).or_insert_with(|| {
                let built = RegexBuilder::new(&translated).backtrack_limit(limit).build();
                built.map_err(|error| invalid(&reason(error)))
            });
            let regex = regex.as_ref().map_err(String::clone)?;
            match replace_all(regex, limit, value, replacement, budget)? {
                Some(replaced) => return Ok(replaced),
                None => {
                    budget.spend(limit * STEPS_PER_BACKTRACK).map_err(|_| Excess::Backtracking)?
                }
            }
        }
        Err(Excess::Backtracking.into())
    }
}

fn reason(error: Error) -> String {
    match error {
        Error::ParseError(_, error) => error.to_string(),
        other => other.to_string(),
    }
}

/// `None` if a search passes the limit. Unlike in Rust, an empty match may touch the one before.
fn replace_all(
    regex: &Regex,
    limit: usize,
    value: &str,
    replacement: &str,
    budget: &mut Budget,
) -> Result<Option<String>, Excess> {
    let (mut result, mut copied, mut from) = (String::new(), 0, 0);
    while from <= value.len() {
        // A search may read all the rest of the value.
        budget.spend((value.len() - from) / 16 + limit / 100)?;
        let Ok(found) = regex.captures_from_pos(value, from) else { return Ok(None) };
        let Some((whole, groups)) = found.and_then(|groups| Some((groups.get(0)?, groups))) else {
            break;
        };
        result.push_str(&value[copied..whole.start().max(copied)]);
        substitute(regex, &groups, value, replacement, &mut result)?;
        copied = whole.end();
        let next_character = value[copied..].chars().next().map_or(1, char::len_utf8);
        from = if whole.range().is_empty() { copied + next_character } else { copied };
    }
    Ok(Some(result + &value[copied..]))
}

fn substitute(
    regex: &Regex,
    groups: &Captures<str>,
    value: &str,
    replacement: &str,
    out: &mut String,
) -> Result<(), Excess> {
    // .NET numbers the named groups after all others.
    let numbered = |number: usize| {
        let places = |named| {
            regex.capture_names().enumerate().filter(move |(_, name)| name.is_some() == named)
        };
        let (place, _) = places(false).chain(places(true)).nth(number)?;
        Some(groups.get(place).map_or("", |group| group.as_str()))
    };
    let whole = groups.get(0).map_or(0..0, |whole| whole.range());
    let mut rest = replacement;
    while let Some((before, after)) = rest.split_once('$') {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let text = match after.bytes().next() {
            Some(b'$') => Some("$"),
            Some(b'&') => numbered(0),
            Some(b'`') => Some(&value[..whole.start]),
            Some(b'\'') => Some(&value[whole.end..]),
            Some(b'+') => numbered(groups.len() - 1),
            Some(b'_') => Some(value),
            _ => after[..digits].parse().ok().and_then(numbered),
        };
        out.extend([before, text.unwrap_or("$")]);
        check_value(out.len())?;
        rest = if text.is_some() { &after[digits.max(1)..] } else { after };
    }
    out.push_str(rest);
    check_value(out.len())
}

/// Rewrites what the two dialects read differently, and refuses what only Rust's has.
fn translate(pattern: &str, value_ends_in_newline: bool) -> Result<String, &'static str> {
    let (mut out, mut rest, mut previous) = (String::new(), pattern, "");
    while let Some((token, after)) = next_token(rest) {
        rest = after;
        let is_word = |character: char| character.is_alphabetic() || character == '_';
        let escaped = token.strip_prefix('\\').filter(|rest| rest.starts_with(is_word));
        let follows_repetition = ["*", "+", "?"].contains(&std::mem::replace(&mut previous, token));
        match token {
            "*" | "+" if follows_repetition => return Err("a repetition follows another"),
            "(" if group_name(after).is_some_and(|name| name.contains('-')) => {
                return Err("balancing groups are not supported");
            }
            _ if escaped.is_some_and(|letter| !ESCAPES.contains(letter)) => {
                return Err("it has an unknown escape");
            }
            // The lookahead makes the search backtrack, so it is there only when it can matter.
            "$" if value_ends_in_newline => out.push_str(r"(?:$|(?=\n\z))"),
            r"\Z" => out.push_str(r"(?=\n?\z)"),
            r"\<" | r"\>" => out.push_str(&token[1..]),
            "[" => rest = translate_class(rest, &mut out),
            _ => out.push_str(token),
        }
    }
    Ok(out)
}

/// The name of the group that starts after a `(`.
fn group_name(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('?')?.strip_prefix(['<', '\''])?;
    rest.split(['>', '\'']).next().filter(|name| !name.starts_with(['=', '!']))
}

/// Translates a class from after its `[`, and returns what follows it.
///
/// In .NET a `[` inside is literal unless it starts a subtraction, and so are `&&` and a `-` after `\w`.
fn translate_class<'a>(class: &'a str, out: &mut String) -> &'a str {
    let (mut rest, mut depth) = (class, 1);
    let mut previous = "[";
    out.push_str("[[");
    while let Some((token, after)) = next_token(rest) {
        let is_first = matches!(previous, "[" | "[^");
        let is_shorthand =
            |token: &str| [r"\w", r"\W", r"\d", r"\D", r"\s", r"\S"].contains(&token);
        let mut seen = if token == "[" { r"\[" } else { token };
        rest = after;
        match token {
            "^" if previous == "[" => {
                out.push('^');
                seen = "[^";
            }
            "]" if !is_first => {
                // The outer class of a subtraction has had its own members closed already.
                out.push_str(if previous == "]]" { "]" } else { "]]" });
                (depth, seen) = (depth - 1, "]]");
                if depth == 0 {
                    break;
                }
            }
            "-" if !is_first && after.starts_with('[') => {
                out.push_str("]--[[");
                (depth, rest, seen) = (depth + 1, &after[1..], "[");
            }
            "-" if !is_first
                && !is_shorthand(previous)
                && previous != "-"
                && !after.starts_with(']') =>
            {
                out.push('-')
            }
            "-" | "[" | "]" | "&" | "~" | "^" => out.extend(["\\", token]),
            r"\b" => out.push_str(r"\x08"),
            r"\<" | r"\>" => out.push_str(&token[1..]),
            _ => out.push_str(token),
        }
        previous = seen;
    }
    rest
}

/// A character, or a backslash with the character after it.
fn next_token(text: &str) -> Option<(&str, &str)> {
    let length = if text.starts_with('\\') { 2 } else { 1 };
    let (at, last) = text.char_indices().take(length).last()?;
    Some(text.split_at(at + last.len_utf8()))
}
