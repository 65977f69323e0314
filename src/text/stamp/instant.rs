//! A stamp as a point in time: with its zone, and on one scale of seconds.

use super::{DAY, Stamp};
use std::fmt;

const SECOND: i64 = 1_000_000;
/// Stands in for a missing year; it has a 29 February.
const ANY_YEAR: i64 = 2000;
/// Hours east of UTC. `CST`, `IST` and `BST` each name several zones, and so count as none.
const ZONES: [(&str, i16); 21] = [
    ("UTC", 0),
    ("GMT", 0),
    ("WET", 0),
    ("WEST", 1),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("MSK", 3),
    ("HKT", 8),
    ("JST", 9),
    ("KST", 9),
    ("AEST", 10),
    ("AEDT", 11),
    ("EDT", -4),
    ("EST", -5),
    ("CDT", -5),
    ("MDT", -6),
    ("MST", -7),
    ("PDT", -7),
    ("PST", -8),
];

/// Minutes east of UTC, from the ` EST` or ` +0100` that may follow a time.
pub fn zone_after(text: &[u8]) -> Option<i16> {
    let text = text.strip_prefix(b" ").filter(|rest| matches!(rest.first(), Some(b'A'..=b'Z' | b'+' | b'-')))?;
    let word = &text[..text.iter().take(7).take_while(|byte| !b" ],".contains(byte)).count()];
    match *word.strip_suffix(b":").unwrap_or(word) {
        [sign @ (b'+' | b'-'), a, b, b':', c, d] | [sign @ (b'+' | b'-'), a, b, c, d] => offset(sign, [a, b, c, d]),
        [sign @ (b'+' | b'-'), a, b] => offset(sign, [a, b, b'0', b'0']),
        ref name @ [.., b'T' | b'C' | b'K'] => {
            ZONES.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, hours)| hours * 60)
        }
        _ => None,
    }
}

fn offset(sign: u8, digits: [u8; 4]) -> Option<i16> {
    let [a, b, c, d] = digits.map(|digit| i16::from(digit) - i16::from(b'0'));
    let minutes = (a * 10 + b) * 60 + c * 10 + d;
    (digits.iter().all(u8::is_ascii_digit) && minutes <= 14 * 60).then_some(if sign == b'-' {
        -minutes
    } else {
        minutes
    })
}

/// Days from 1 March of the year 0.
fn day_number(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 1
}

fn date(number: i64) -> (i64, i64, i64) {
    let year = (number / 366..).find(|year| day_number(year + 1, 1, 1) > number).unwrap_or_default();
    let month = (1..=12).rfind(|month| day_number(year, *month, 1) <= number).unwrap_or(1);
    (year, month, number - day_number(year, month, 1) + 1)
}

impl Stamp {
    /// Minutes east of UTC. Without a date it could not be applied.
    pub fn zone(self) -> Option<i16> {
        self.zone.filter(|_| self.is_dated())
    }

    pub fn has_year(self) -> bool {
        self.year != 0
    }

    /// Whether the calendar and the clock have it.
    pub fn exists(self) -> bool {
        let is_real_day = || date(self.day_number()).2 == i64::from(self.day);
        self.micros < DAY && if self.is_dated() { is_real_day() } else { self.zone.is_none() }
    }

    /// As `since`, with the zones counted where both have one.
    pub fn elapsed_since(self, earlier: Self) -> Option<i64> {
        let shift = self.zone().zip(earlier.zone()).map_or(0, |(own, other)| i64::from(own - other));
        Some(self.since(earlier)? - shift * 60 * SECOND)
    }

    /// Whether the `second`s of the two can be compared.
    pub fn shares_scale_with(self, other: Self) -> bool {
        let scale = |stamp: Self| (stamp.since_boot, stamp.is_dated(), stamp.has_year());
        scale(self) == scale(other)
    }

    fn day_number(self) -> i64 {
        day_number(if self.has_year() { self.year.into() } else { ANY_YEAR }, self.month.into(), self.day.into())
    }

    /// In UTC, which a stamp without a zone is taken for. None for the time since boot.
    pub fn second(self) -> Option<i64> {
        let days = if self.is_dated() { self.day_number() } else { 0 };
        (!self.since_boot).then(|| (days * DAY + self.micros) / SECOND - i64::from(self.zone().unwrap_or(0)) * 60)
    }

    /// The stamp for another second on this one's scale.
    pub fn at_second(self, second: i64, zone: Option<i16>) -> Self {
        let local = (second + i64::from(zone.unwrap_or(0)) * 60) * SECOND;
        let (year, month, day) = if self.is_dated() { date(local.div_euclid(DAY)) } else { (0, 0, 0) };
        let year = if self.has_year() { year as u16 } else { 0 };
        Self { year, month: month as u8, day: day as u8, micros: local.rem_euclid(DAY), zone, ..self }
    }
}

/// To the second, in a form that `Period::parse_bound` reads.
impl fmt::Display for Stamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.has_year() {
            write!(out, "{:04}-", self.year)?;
        }
        if self.is_dated() {
            write!(out, "{:02}-{:02} ", self.month, self.day)?;
        }
        let second = self.micros / SECOND;
        write!(out, "{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60)?;
        match self.zone() {
            None => Ok(()),
            Some(0) => write!(out, "Z"),
            Some(zone) => {
                write!(out, "{}{:02}:{:02}", if zone < 0 { '-' } else { '+' }, zone.abs() / 60, zone.abs() % 60)
            }
        }
    }
}
