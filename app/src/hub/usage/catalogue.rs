//! Prices from the genai-prices catalogue. It prices one request at a time, which is too slow for a whole history, so
//! each model's rates are read from it once for each day and prompt size that has its own.

use std::collections::HashMap;
use std::time::{Duration, UNIX_EPOCH};

use genai_prices::{PriceCalculation, PriceRequest, Usage};

use super::findings::{Model, Tokens};
use crate::model::Tool;

/// When this changes, all stored usage is priced again.
pub const VERSION: &str = "0.2.1";

const DAY_MILLIS: i64 = 86_400_000;
/// Long prompts cost more from some multiple of this on.
const SIZE_STEP: u64 = 1000;
const LARGEST_STEP: u64 = 4096;

/// Dollars for each of [`Tokens`], for prompts of up to a size.
type Tiers = Vec<(u64, [f64; 6])>;

#[derive(Default)]
pub struct Catalogue(HashMap<(Tool, Model, i64), Option<Tiers>>);

/// One session's view of the catalogue, which saves hashing a model's name for each response.
pub struct Pricer<'a> {
    catalogue: &'a mut Catalogue,
    tool: Tool,
    known: Vec<((u32, i64), Option<Tiers>)>,
}

impl Catalogue {
    pub fn pricer(&mut self, tool: Tool) -> Pricer<'_> {
        Pricer { catalogue: self, tool, known: Vec::new() }
    }
}

impl Pricer<'_> {
    pub fn cost(&mut self, models: &[Model], model: u32, at: i64, tokens: Tokens) -> Option<f64> {
        let day = at.div_euclid(DAY_MILLIS);
        let place = self.known.iter().rposition(|(key, _)| *key == (model, day)).unwrap_or_else(|| {
            let asked = Question { tool: self.tool, model: &models[model as usize], day };
            let tiers = self.catalogue.0.entry((self.tool, asked.model.clone(), day)).or_insert_with(|| asked.tiers());
            self.known.push(((model, day), tiers.clone()));
            self.known.len() - 1
        });
        let (_, rates) = self.known[place].1.as_ref()?.iter().find(|(largest, _)| tokens.prompt() <= *largest)?;
        Some(tokens.cost(rates))
    }
}

#[derive(Clone, Copy)]
struct Question<'a> {
    tool: Tool,
    model: &'a Model,
    day: i64,
}

impl Question<'_> {
    fn ask(self, usage: &[(&'static str, u64)]) -> Option<PriceCalculation> {
        let (provider, variant_key) = match self.tool {
            Tool::Claude => ("anthropic", "speed"),
            Tool::Codex => ("openai", "service_tier"),
        };
        let usage: Usage = usage.iter().map(|(key, amount)| (*key, *amount as f64)).collect();
        let noon = UNIX_EPOCH + Duration::from_millis(u64::try_from(self.day * DAY_MILLIS + DAY_MILLIS / 2).ok()?);
        let mut request = PriceRequest::new(&self.model.name, &usage).with_provider_id(provider).with_timestamp(noon);
        request.price_context.extend(self.model.variant.as_deref().map(|variant| (variant_key, variant)));
        genai_prices::calculate(&request).ok()
    }

    fn input_rate(self, steps: u64) -> Option<f64> {
        Some(self.ask(&[("input_tokens", steps * SIZE_STEP)])?.total_price / (steps * SIZE_STEP) as f64)
    }

    /// The catalogue answers for some names by their start, and for a speed that it doesn't know with the standard price.
    fn is_really_listed(self) -> Option<bool> {
        let listed = self.ask(&[])?.model_id;
        let with = |name: String, variant| Model { name, variant };
        let longer = with(format!("{}-x", self.model.name), None);
        let is_by_start = Question { model: &longer, ..self }.ask(&[]).is_some_and(|other| other.model_id == listed);
        let undated = self.model.name.trim_end_matches("-latest");
        let undated = undated
            .rsplit_once(['-', '@'])
            .filter(|(_, date)| date.len() == 8 && date.parse::<u32>().is_ok())
            .map_or(undated, |(name, _)| name);
        let standard = with(self.model.name.clone(), None);
        let has_own_rate =
            self.model.variant.is_none() || self.input_rate(1) != Question { model: &standard, ..self }.input_rate(1);
        Some((!is_by_start || listed.starts_with(&undated.replace('.', "-"))) && has_own_rate)
    }

    fn rates(self, steps: u64) -> Option<[f64; 6]> {
        let size = steps * SIZE_STEP;
        let price = |more: &[_]| Some(self.ask(&[&[("input_tokens", size)], more].concat())?.total_price);
        let (input, written) = (price(&[])?, ("cache_write_tokens", size));
        let per_token = [
            input,
            price(&[("output_tokens", size)])? - input,
            price(&[("cache_read_tokens", size)])?,
            price(&[written])?,
            price(&[written, ("cache_write_1h_tokens", size)])?,
            price(&[("web_searches", size)])? - input,
        ];
        Some(per_token.map(|price| price / size as f64))
    }

    fn tiers(self) -> Option<Tiers> {
        self.is_really_listed().filter(|is_listed| *is_listed)?;
        let (mut tiers, mut first) = (Tiers::new(), 1);
        loop {
            let rates = self.rates(first)?;
            let is_alike =
                |steps| self.input_rate(steps).is_some_and(|rate| (rate - rates[0]).abs() <= rates[0] * 1e-9);
            if is_alike(LARGEST_STEP) {
                tiers.push((u64::MAX, rates));
                return Some(tiers);
            }
            let mut next = LARGEST_STEP;
            while next - first > 1 {
                let middle = first.midpoint(next);
                if is_alike(middle) { first = middle } else { next = middle }
            }
            tiers.push((first * SIZE_STEP, rates));
            first = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAY_2026: i64 = 1_778_000_000_000;

    fn cost(tool: Tool, name: &str, variant: Option<&str>, tokens: [u64; 6]) -> Option<f64> {
        let models = [Model { name: name.into(), variant: variant.map(String::from) }];
        Catalogue::default().pricer(tool).cost(&models, 0, MAY_2026, Tokens(tokens))
    }

    #[test]
    fn rates_give_what_the_catalogue_would_for_the_request() {
        let model = Model { name: "claude-sonnet-4-5-20250929".into(), variant: None };
        for read in [0, 197_900, 197_901, 900_000] {
            let usage = [
                ("input_tokens", 2100 + read),
                ("output_tokens", 50),
                ("cache_read_tokens", read),
                ("cache_write_tokens", 2000),
                ("cache_write_1h_tokens", 1500),
                ("web_searches", 2),
            ];
            let expected =
                Question { tool: Tool::Claude, model: &model, day: MAY_2026 / DAY_MILLIS }.ask(&usage).unwrap();
            let found = cost(Tool::Claude, &model.name, None, [100, 50, read, 500, 1500, 2]).unwrap();
            assert!((found - expected.total_price).abs() < 1e-9, "{read}: {found} against {}", expected.total_price);
        }
        let by_hand = (100.0 * 3.0 + 50.0 * 15.0 + 1000.0 * 0.3 + 500.0 * 3.75 + 1500.0 * 6.0) / 1e6 + 0.02;
        assert!((cost(Tool::Claude, &model.name, None, [100, 50, 1000, 500, 1500, 2]).unwrap() - by_hand).abs() < 1e-9);
    }

    #[test]
    fn a_look_alike_has_no_price() {
        for (tool, name, variant, is_priced) in [
            (Tool::Claude, "claude-opus-4-1-20250805", None, true),
            (Tool::Claude, "claude-sonnet-4-20250514", None, true),
            (Tool::Claude, "claude-3-5-haiku-20241022", None, true),
            (Tool::Codex, "gpt-5.1-codex", None, true),
            (Tool::Claude, "claude-opus-4-10", None, false),
            (Tool::Claude, "claude-sonnet-4-5-turbo", None, false),
            (Tool::Claude, "claude-opus-4-5", Some("fast"), false),
            (Tool::Codex, "gpt-5-next", None, false),
            (Tool::Codex, "", None, false),
        ] {
            assert_eq!(cost(tool, name, variant, [1; 6]).is_some(), is_priced, "{name}");
        }
    }

    #[test]
    fn the_version_is_that_of_the_catalogue_in_use() {
        let lock = include_str!("../../../../Cargo.lock");
        assert!(lock.contains(&format!("name = \"genai-prices\"\nversion = \"{VERSION}\"")));
    }
}
