//! Numbers that keep every digit.

use std::cmp::Ordering;
use std::fmt;

/// Beyond this many zeros, a number is written with an exponent.
const MAX_PADDING: i64 = 80;

/// An exact decimal number. Two spellings of one number are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(Repr);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Repr {
    Small(i64),
    /// In the one spelling that [`Number::parse`] gives.
    Text(Box<str>),
}

impl Number {
    /// Reads a decimal number, with or without an exponent.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(small) = text.parse() {
            return Some(Self(Repr::Small(small)));
        }
        let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let significant = all.trim_end_matches('0');
        let exponent =
            i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant.len() as i64;
        let digits = significant.trim_start_matches('0');
        if digits.is_empty() {
            return Some(0_i64.into());
        }
        let spelled = format!("{sign}{}", spell(digits, exponent));
        Some(Self(spelled.parse().map_or_else(|_| Repr::Text(spelled.into()), Repr::Small)))
    }

    /// The shortest decimal that reads back as `value`; none for infinity and NaN.
    pub fn from_f64(value: f64) -> Option<Self> {
        if value.fract() == 0.0 && value.abs() < 1e15 {
            return Some((value as i64).into());
        }
        Self::parse(&format!("{value:e}"))
    }

    /// The number, if it is whole and fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(small) => Some(small),
            Repr::Text(_) => None,
        }
    }

    /// The nearest double.
    pub fn as_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(small) => *small as f64,
            Repr::Text(text) => text.parse().unwrap_or(f64::NAN),
        }
    }

    /// What is left of the number after passing through a double.
    pub fn rounded(&self) -> Option<Self> {
        Self::from_f64(self.as_f64())
    }

    /// Whether the number has no fraction.
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small(_) => true,
            Repr::Text(text) => !text.contains('.') && !text.contains("e-"),
        }
    }
}

/// Spells `digits` times ten to the `exponent`.
fn spell(digits: &str, exponent: i64) -> String {
    let point = digits.len() as i64 + exponent;
    if exponent > MAX_PADDING || point < -MAX_PADDING {
        format!("{digits}e{exponent}")
    } else if exponent >= 0 {
        format!("{digits}{}", "0".repeat(exponent as usize))
    } else if point > 0 {
        let (whole, fraction) = digits.split_at(point as usize);
        format!("{whole}.{fraction}")
    } else {
        format!("0.{}{digits}", "0".repeat(-point as usize))
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self(Repr::Small(value))
    }
}

impl From<u64> for Number {
    fn from(value: u64) -> Self {
        Self(i64::try_from(value).map_or_else(|_| Repr::Text(value.to_string().into()), Repr::Small))
    }
}

/// By size as far as a double or an `i64` can tell, and by spelling beyond that.
impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_f64().total_cmp(&other.as_f64()).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(small) => small.fmt(f),
            Repr::Text(text) => text.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn every_spelling_of_a_number_gives_the_same_text() {
        for (text, expected) in [
            ("1.50", "1.5"),
            ("15e-1", "1.5"),
            ("1e3", "1000"),
            ("-0.0", "0"),
            ("0.00120", "0.0012"),
            ("18446744073709551615", "18446744073709551615"),
            ("1E+400", "1e400"),
            ("-25e-400", "-25e-400"),
        ] {
            assert_eq!(Number::parse(text).unwrap().to_string(), expected);
        }
        for bad in ["", "-", ".", "1e", "0x1", "inf", "1e99999999999", "1.2.3"] {
            assert_eq!(Number::parse(bad), None, "{bad}");
        }
    }
}
