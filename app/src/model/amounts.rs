//! Numbers, money and lengths of time, as each language writes them.

use super::{Language, Usage};
use crate::message_args;

impl Language {
    /// The marks between thousands, and before decimals.
    fn marks(self) -> (&'static str, &'static str) {
        match self {
            Self::English => (",", "."),
            Self::Vietnamese => (".", ","),
        }
    }

    pub fn count(self, count: u64) -> String {
        match count {
            0..1000 => count.to_string(),
            _ => format!("{}{}{:03}", self.count(count / 1000), self.marks().0, count % 1000),
        }
    }

    /// To one decimal place from a thousand on, such as 1.2M.
    pub fn short_count(self, count: u64) -> String {
        let units =
            [(999_950_000, 1_000_000_000, "billion"), (999_950, 1_000_000, "million"), (1000, 1000, "thousand")];
        let Some((_, scale, unit)) = units.into_iter().find(|(from, ..)| count >= *from) else {
            return count.to_string();
        };
        let tenths = (count + scale / 20) / (scale / 10);
        let number = format!("{}{}{}", self.count(tenths / 10), self.marks().1, tenths % 10);
        self.message("short-count", &message_args!(number = number, unit = unit))
    }

    pub fn duration(self, seconds: u64) -> String {
        let (minutes, hours) = (seconds / 60, seconds / 3600);
        match seconds {
            0..60 => self.message("duration-seconds", &message_args!(seconds = seconds)),
            60..3600 => self.message("duration-minutes", &message_args!(minutes = minutes)),
            3600..86_400 => self.message("duration-hours", &message_args!(hours = hours, minutes = minutes % 60)),
            _ => self.message("duration-days", &message_args!(days = hours / 24)),
        }
    }

    /// A sum that is too small for cents never shows as nothing.
    pub fn dollars(self, dollars: f64) -> String {
        let (cents, is_tiny) = ((dollars * 100.0).round() as u64, dollars > 0.0 && dollars < 0.005);
        let cents = cents.max(is_tiny.into());
        let amount = self.message(
            "dollars",
            &message_args!(amount = format!("{}{}{:02}", self.count(cents / 100), self.marks().1, cents % 100)),
        );
        if is_tiny { format!("< {amount}") } else { amount }
    }

    /// Says so if some or all of the tokens have no price.
    pub fn cost(self, usage: &Usage) -> String {
        match usage.cost_usd.map(|cost| self.dollars(cost)) {
            Some(cost) if usage.unpriced_tokens == 0 => cost,
            Some(cost) => self.message("cost-partial", &message_args!(cost = cost)),
            None => self.message("cost-unpriced", &message_args!()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Language::{English, Vietnamese};

    #[test]
    fn each_language_has_its_own_marks() {
        assert_eq!(
            [English.count(1_002_003), English.short_count(999_999), English.dollars(0.004)],
            ["1,002,003", "1.0M", "< $0.01"]
        );
        assert_eq!([Vietnamese.short_count(1250), Vietnamese.dollars(1234.5)], ["1,3\u{a0}nghìn", "1.234,50\u{a0}$"]);
    }
}
