//! Tells a typing slip from another name. A patch for a mod that is not installed is no fault, and
//! such mods are full of names like `tank2` beside `tank1`, so this is stricter than `near_miss`.

/// Shorter names are too close to one another to accuse.
const MIN_LENGTH: usize = 4;

/// The first of the known names that `name` is a slip away from.
pub fn meant<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().filter(|other| is_slip(name.as_bytes(), other.as_bytes())).min()
}

/// Whether they differ only in letter case, or by one character added, dropped, changed or swapped.
fn is_slip(a: &[u8], b: &[u8]) -> bool {
    if a.len().abs_diff(b.len()) > 1 || a == b {
        return false;
    }
    let same = |(x, y): &(&u8, &u8)| x.eq_ignore_ascii_case(y);
    let head = a.iter().zip(b).take_while(same).count();
    let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(same).count();
    let is_long = a.len().max(b.len()) >= MIN_LENGTH;
    match (&a[head..a.len() - tail], &b[head..b.len() - tail]) {
        ([], []) => true,
        ([x], [y]) => is_long && !(x.is_ascii_digit() && y.is_ascii_digit()),
        ([], [_]) | ([_], []) => is_long,
        ([w, x], [y, z]) => is_long && same(&(w, z)) && same(&(x, y)),
        _ => false,
    }
}
