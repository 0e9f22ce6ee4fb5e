//! Numbers as a person likes to read them.

use crossfeed_sdk::Value;

/// With so many decimals, and commas between the thousands.
pub fn grouped(number: f64, decimals: usize) -> String {
    let mut text = format!("{number:.decimals$}");
    let first_digit = usize::from(text.starts_with('-'));
    let mut at = text.find('.').unwrap_or(text.len());
    while at > first_digit + 3 {
        at -= 3;
        text.insert(at, ',');
    }
    text
}

/// To about five significant digits, without trailing zeros.
pub fn amount(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        1e-4..1e12 => {
            let text = grouped(number, (4.0 - number.abs().log10().floor()).max(1.0) as usize);
            text.trim_end_matches('0').trim_end_matches('.').into()
        }
        _ => format!("{number:.3e}"),
    }
}

pub fn tonnes(mass: f64) -> String {
    format!("{} t", grouped(mass, if mass < 1.0 { 3 } else { 2 }))
}

pub fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match whole {
        0..600 => format!("{seconds:.2} s"),
        600..3600 => format!("{} min {:02} s", whole / 60, whole % 60),
        3600..86_400 => format!("{} h {:02} min", whole / 3600, whole % 3600 / 60),
        _ => format!("{} d {:02} h", whole / 86_400, whole % 86_400 / 3600),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as f64, 0), if number == 1 { "" } else { "s" })
}

/// A field's value, with its numbers as `amount` writes them.
pub fn show(value: &Value) -> String {
    match value {
        Value::Number(number) => amount(*number),
        Value::Map(entries) => {
            let shown = entries
                .iter()
                .map(|(key, value)| format!("{} {}", key.as_text().unwrap_or("?"), show(value)));
            format!("({})", shown.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
