//! Seeded numbers, ids and text, for the corpus and for property tests.

use std::cell::Cell;

use serde_json::Value;

/// As they are written inside a JSON string.
const WORDS: &str = r#"run the new login form query index update schema timeout session commit branch deploy pub if else
    for await impl Some -> [ ] && \"key\" app/main.ts D:\\src đăng 設定値 →"#;
/// With its space.
const WORD_CHARS: f64 = 5.3;
const POOL_WORDS: usize = 340_000;

pub struct Dice {
    state: Cell<u64>,
    /// Text is cut from this, so that none has to be made or escaped.
    pool: String,
    word_starts: Vec<usize>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut dice = Self { state: Cell::new(seed), pool: String::new(), word_starts: Vec::new() };
        let words: Vec<_> = WORDS.split_whitespace().collect();
        for _ in 0..POOL_WORDS {
            dice.word_starts.push(dice.pool.len());
            dice.pool.extend([dice.pick(&words), if dice.chance(0.12) { r"\n" } else { " " }]);
        }
        dice
    }

    /// SplitMix64.
    fn next(&self) -> u64 {
        self.state.set(self.state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix = |bits: u64, shift: u32, factor: u64| (bits ^ (bits >> shift)).wrapping_mul(factor);
        mix(mix(mix(self.state.get(), 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
    }

    fn fraction(&self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// Both ends are included.
    pub fn within(&self, low: usize, high: usize) -> usize {
        low + self.next() as usize % (high - low + 1)
    }

    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.within(0, choices.len() - 1)]
    }

    fn log_normal(&self, median: usize, spread: f64) -> f64 {
        let normal = (-2.0 * (1.0 - self.fraction()).ln()).sqrt() * (std::f64::consts::TAU * self.fraction()).cos();
        median as f64 * (spread * normal).exp()
    }

    /// How many turns, or calls in a turn.
    pub fn several(&self, median: usize) -> usize {
        (1 + self.log_normal(median, 0.9) as usize).min(20 * median)
    }

    pub fn hex(&self, digits: usize) -> String {
        let mut hex: String = (0..digits.div_ceil(16)).map(|_| format!("{:016x}", self.next())).collect();
        hex.truncate(digits);
        hex
    }

    pub fn uuid(&self) -> String {
        let hex = self.hex(30);
        format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..])
    }

    /// About this many characters.
    pub fn passage(&self, chars: f64) -> &str {
        let words = ((chars / WORD_CHARS) as usize).clamp(1, POOL_WORDS / 2);
        let first = self.within(0, POOL_WORDS - words - 1);
        &self.pool[self.word_starts[first]..self.word_starts[first + words]]
    }

    pub fn text(&self, median: usize) -> &str {
        self.passage(self.log_normal(median, 1.0) + 10.0)
    }

    pub fn tool_output(&self) -> &str {
        self.text(if self.chance(0.005) { 150_000 } else { 1200 })
    }

    /// The bytes with a few cuts, repeats and changes, and with some of these pieces put in.
    pub fn mangle(&self, bytes: &[u8], pieces: &[&str]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        for _ in 0..self.within(1, 3) {
            let start = self.within(0, bytes.len());
            let end = self.within(start, bytes.len().min(start + 12));
            let replacement = match self.within(0, 4) {
                0 => Vec::new(),
                1 => bytes[start..end].repeat(2),
                2 => vec![self.next() as u8],
                _ => self.pick(pieces).into(),
            };
            bytes.splice(start..end, replacement);
        }
        bytes
    }

    /// The same JSON, with its keys in any order and any spacing.
    pub fn respell(&self, value: &Value) -> String {
        let gap = || self.pick(&["", " ", "  ", "\t"]);
        match value {
            Value::Object(fields) => {
                let field = |(key, value)| format!("{}\"{key}\"{}:{}{}", gap(), gap(), gap(), self.respell(value));
                let mut fields: Vec<_> = fields.iter().map(field).collect();
                fields.sort_by_cached_key(|_| self.next());
                format!("{{{}{}}}", fields.join(","), gap())
            }
            Value::Array(items) => {
                format!("[{}{}]", gap(), items.iter().map(|item| self.respell(item)).collect::<Vec<_>>().join(" , "))
            }
            plain => plain.to_string(),
        }
    }
}
