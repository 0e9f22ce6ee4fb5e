//! Finds the parser's delimiters, 32 bytes at a time: most lines take one step.

use wide::u8x32;

const WIDTH: usize = 32;

#[derive(Clone, Copy)]
struct Window(u8x32);

impl Window {
    /// The bytes from `start`, with `padding` past the end of the text.
    #[inline(always)]
    fn at(bytes: &[u8], start: usize, padding: u8) -> Window {
        let rest = &bytes[start..];
        Window(u8x32::from_array(
            rest.first_chunk().copied().unwrap_or_else(|| padded(rest, padding)),
        ))
    }

    /// A bit for each byte that is one of these.
    #[inline(always)]
    fn find<const N: usize>(self, wanted: &[u8; N]) -> u32 {
        let equal = |all, &byte| all | self.0.simd_eq(u8x32::splat(byte));
        wanted.iter().fold(u8x32::splat(0), equal).to_bitmask()
    }
}

#[cold]
fn padded(rest: &[u8], padding: u8) -> [u8; WIDTH] {
    let mut window = [padding; WIDTH];
    window[..rest.len()].copy_from_slice(rest);
    window
}

/// The place of the next byte that is no space, tab or line end, or the end of the text.
///
/// There are few, and a branch that is foreseen lets the next line's scan begin sooner than a window would.
#[inline(always)]
pub fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\t' | b'\r' | b'\n') = bytes.get(at) {
        at += 1;
    }
    at
}

#[inline(always)]
pub fn line_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        let ends = Window::at(bytes, at, b'\n').find(b"\r\n");
        if ends != 0 {
            return at + ends.trailing_zeros() as usize;
        }
        at += WIDTH;
    }
}

/// The place of the next line end, brace or comment, and of the first `=`, which counts if it is earlier.
#[inline(always)]
pub fn text_end(bytes: &[u8], mut at: usize) -> (usize, usize) {
    let mut equals = usize::MAX;
    loop {
        let window = Window::at(bytes, at, b'\n');
        let (signs, slashes) = (window.find(b"="), window.find(b"/"));
        if signs != 0 {
            equals = equals.min(at + signs.trailing_zeros() as usize);
        }
        let ends = window.find(b"\r\n{}") | (slashes & (slashes >> 1));
        if ends != 0 {
            return (at + ends.trailing_zeros() as usize, equals);
        }
        // Windows overlap, so that none divides a `//`.
        at += WIDTH - 1;
    }
}

/// Where a node's type ends: at the first space, tab or parenthesis of its text.
#[inline(always)]
pub fn type_end(bytes: &[u8], text: std::ops::Range<usize>) -> usize {
    let mut at = text.start;
    while at < text.end {
        let cuts = Window::at(bytes, at, b' ').find(b" \t()");
        if cuts != 0 {
            return text.end.min(at + cuts.trailing_zeros() as usize);
        }
        at += WIDTH;
    }
    text.end
}
