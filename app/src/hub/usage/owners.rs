//! Which session is billed for each response. Keys are hashes, and would hit every page of their table, so new ones are
//! gathered and stored in order.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension};

use crate::model::Result;

/// About 20 GB of history.
const MAX_REMEMBERED: usize = 1_800_000;

pub struct Owners<'a> {
    db: &'a Connection,
    remembered: HashMap<i64, i64>,
    unstored: Vec<i64>,
    /// Whether the table has none that isn't remembered, as in a first count.
    knows_all: bool,
}

impl<'a> Owners<'a> {
    pub fn new(db: &'a Connection) -> Result<Self> {
        let knows_all = !db.prepare_cached("SELECT 1 FROM owners")?.exists([])?;
        Ok(Self { db, remembered: HashMap::new(), unstored: Vec::new(), knows_all })
    }

    pub fn get(&self, response: i64) -> Result<Option<i64>> {
        match self.remembered.get(&response) {
            None if !self.knows_all => {
                let mut select = self.db.prepare_cached("SELECT session FROM owners WHERE response = ?")?;
                Ok(select.query_row([response], |row| row.get(0)).optional()?)
            }
            known => Ok(known.copied()),
        }
    }

    pub fn set(&mut self, response: i64, session: i64) {
        self.remembered.insert(response, session);
        self.unstored.push(response);
    }

    /// Before each commit.
    pub fn store(&mut self) -> Result<()> {
        const AT_ONCE: usize = 100;
        self.unstored.sort_unstable();
        for keys in std::mem::take(&mut self.unstored).chunks(AT_ONCE) {
            let mut replace = self
                .db
                .prepare_cached(&format!("REPLACE INTO owners VALUES {}", vec!["(?, ?)"; keys.len()].join(",")))?;
            replace.execute(rusqlite::params_from_iter(keys.iter().flat_map(|key| [*key, self.remembered[key]])))?;
        }
        if self.remembered.len() > MAX_REMEMBERED {
            (self.remembered, self.knows_all) = (HashMap::new(), false);
        }
        Ok(())
    }
}
