//! The user's own prices, which come before all others: those in `config.toml`, and those set in the page.

use std::collections::BTreeMap;

use rusqlite::Connection;

use super::store;
use crate::hub::config::Config;
use crate::model::{Error, Price, Result, TypedPrice};

const NOTE: &str = "prices";
const MAX_DOLLARS: f64 = 100_000.0;
const MAX_MODEL_BYTES: usize = 300;

/// By the model's name.
pub type Prices = BTreeMap<String, Price>;

impl Price {
    pub(in crate::hub) fn is_possible(&self) -> bool {
        self.rates()[..5].iter().all(|rate| (0.0..=MAX_DOLLARS / 1e6).contains(rate))
    }

    pub(super) fn rates(&self) -> [f64; 6] {
        let long = self.cache_write_1h.unwrap_or(self.cache_write);
        [self.input, self.output, self.cache_read, self.cache_write, long, 0.0].map(|dollars| dollars / 1e6)
    }
}

pub fn all(db: &Connection, config: &Config) -> Result<Prices> {
    let mut prices: Prices = store::note(db, NOTE)?;
    prices.extend(config.prices());
    Ok(prices)
}

pub(super) fn set(db: &Connection, config: &Config, model: &str, price: Option<Price>) -> Result<()> {
    let model = model.trim();
    if model.is_empty() || model.len() > MAX_MODEL_BYTES || model.contains(char::is_control) {
        return Err(Error::BadModel { value: model.into() });
    }
    if config.prices().contains_key(model) {
        return Err(Error::PriceInConfig { model: model.into() });
    }
    let transaction = store::writing(db)?;
    let mut prices: Prices = store::note(db, NOTE)?;
    match price {
        Some(price) if !price.is_possible() => return Err(Error::BadPrice),
        Some(price) => prices.insert(model.into(), price),
        None => prices.remove(model),
    };
    store::set_note(db, NOTE, &prices)?;
    Ok(transaction.commit()?)
}

/// Takes `$1.25` and `1,25` alike. `1,250` could be either of two numbers.
pub fn parse(typed: &TypedPrice) -> Result<Option<Price>> {
    let amount = |typed: &String| {
        let text = typed.trim().trim_matches(['$', ' ']);
        let is_ambiguous = text.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
        match text {
            "" => Ok(None),
            _ if is_ambiguous => Err(Error::AmbiguousPrice { value: text.into() }),
            _ => text.replace(',', ".").parse().map(Some).map_err(|_| Error::BadPrice),
        }
    };
    match typed.amounts.iter().map(amount).collect::<Result<Vec<_>>>()?[..] {
        [None, None, None, None, None] => Ok(None),
        [Some(input), Some(output), Some(cache_read), Some(cache_write), cache_write_1h] => {
            Ok(Some(Price { input, output, cache_read, cache_write, cache_write_1h }))
        }
        _ => Err(Error::BadPrice),
    }
}
