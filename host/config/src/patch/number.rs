//! Numbers as .NET reads and prints them.

const DIGITS: usize = 15;

pub fn parse(text: &str) -> Option<f64> {
    match text.trim() {
        "Infinity" => Some(f64::INFINITY),
        "-Infinity" => Some(f64::NEG_INFINITY),
        "NaN" => Some(f64::NAN),
        digits => digits.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

pub fn print(number: f64) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    match number.abs() {
        magnitude if magnitude.is_nan() => "NaN".into(),
        f64::INFINITY => format!("{sign}Infinity"),
        0.0 => "0".into(),
        magnitude => {
            let (digits, exponent) = round(magnitude);
            [sign, &lay_out(digits.trim_end_matches('0'), exponent)].concat()
        }
    }
}

/// At most 15 digits, with ties away from zero, and the power of ten of the first.
fn round(magnitude: f64) -> (String, i32) {
    let split = |text: String| {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        (mantissa.replace('.', ""), exponent.parse().unwrap_or(0))
    };
    let (shortest, exponent) = split(format!("{magnitude:e}"));
    if shortest.len() <= DIGITS && magnitude.is_normal() {
        return (shortest, exponent);
    }
    // Rust rounds ties to even, so take far more digits and round by the sixteenth.
    let (exact, exponent) = split(format!("{magnitude:.39e}"));
    let rounded = ((exact[..=DIGITS].parse::<u64>().unwrap_or(0) + 5) / 10).to_string();
    let carry = i32::from(rounded.len() > DIGITS);
    (rounded, exponent + carry)
}

fn lay_out(digits: &str, exponent: i32) -> String {
    let with_point = |at: usize| match digits.split_at_checked(at) {
        Some((whole, fraction)) if !fraction.is_empty() => [whole, ".", fraction].concat(),
        _ => format!("{digits:0<at$}"),
    };
    match exponent {
        0..15 => with_point(exponent as usize + 1),
        -4..0 => ["0.", &"0".repeat((-exponent - 1) as usize), digits].concat(),
        _ => format!("{}E{exponent:+03}", with_point(1)),
    }
}
