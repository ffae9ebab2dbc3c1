//! The decision: which responses Claude's own statements of cost pay for, and how much of that is each one's.
//!
//! A statement is a running total, and includes calls that no transcript has, such as for a title. So a stretch of
//! responses costs what the total grew by, provided that its tokens grew by at least theirs. Where they didn't, as after a
//! crash, the totals and the transcript tell different stories, and only tokens that match exactly are believed.

use super::findings::{Response, Statement, name_key};

/// How the usual prices of [`super::findings::Tokens`] compare. These only spread a known sum over days and runs.
const WEIGHTS: [f64; 6] = [1.0, 5.0, 0.1, 1.25, 2.0, 0.0];

/// What a session's first statement starts from.
pub enum Opening {
    Nothing,
    /// It is a fork, and began from one of these statements of its relatives', or from a sum that was never written down.
    OneOf(Vec<Statement>),
}

/// Spending that belongs to no response: its time, model and cost.
pub type Extra = (i64, String, f64);

/// What one model's total grew by, and the responses that this pays for.
struct Payment<'a> {
    name: &'a str,
    cost: f64,
    covered: Vec<usize>,
}

/// The responses that a statement should pay for, and those that it may.
struct Bill<'a> {
    own: &'a [Response],
    sure: Vec<usize>,
    unsure: Vec<usize>,
}

/// `own` is in the order of time. `costs` has the catalogue's for each, and gets the recorded one where there is one.
pub fn apply(statements: &[Statement], opening: &Opening, own: &[Response], costs: &mut [Option<f64>]) -> Vec<Extra> {
    let (mut extras, mut is_paid, mut settled, mut was_short) = (Vec::new(), vec![false; own.len()], 0, false);
    for (index, statement) in statements.iter().enumerate() {
        let due = own.partition_point(|response| response.at <= statement.at);
        // Subagents and compaction can go on after the main thread's last response.
        let perhaps_due = due + own[due..].iter().take_while(|response| response.is_aside).count();
        let unpaid = (settled..perhaps_due).filter(|at| !is_paid[*at]);
        let (sure, unsure) = unpaid.partition(|at| *at < due && !own[*at].is_cut_off);
        let bill = Bill { own, sure, unsure };
        settled = settled.max(due);
        let before = match (statements[..index].last(), opening) {
            _ if !statement.is_reliable => continue,
            (None, Opening::OneOf(relatives)) => match bill.likeliest_start(statement, relatives) {
                None => continue,
                start => start,
            },
            (before, _) => before.filter(|before| before.opened_at == statement.opened_at),
        };
        let in_full = bill.paid_in_full(statement, before);
        let is_doubtful = std::mem::replace(&mut was_short, in_full.is_none());
        let payments = in_full.filter(|_| !is_doubtful).unwrap_or_else(|| bill.paid_exactly(statement, before));
        for Payment { name, cost, covered } in payments {
            let weight = |at: &usize| own[*at].tokens.cost(&WEIGHTS).max(1.0);
            let sum: f64 = covered.iter().map(weight).sum();
            for at in &covered {
                (costs[*at], is_paid[*at]) = (Some(cost * weight(at) / sum), true);
            }
            extras.extend((covered.is_empty() && cost > 0.0).then(|| (statement.at, name.to_owned(), cost)));
        }
    }
    extras
}

impl Bill<'_> {
    fn of(&self, places: &[usize], name: &str) -> Vec<usize> {
        let key = name_key(name);
        places.iter().copied().filter(|at| self.own[*at].asked_for == key).collect()
    }

    /// None if the growth leaves out a response that it should have had.
    fn paid_in_full<'a>(&self, statement: &'a Statement, before: Option<&Statement>) -> Option<Vec<Payment<'a>>> {
        let (mut payments, mut owed) = (Vec::new(), self.sure.len());
        for name in statement.names() {
            let ((tokens, cost), mut covered) = (statement.grown_since(before, name)?, self.of(&self.sure, name));
            let mut room = covered.iter().try_fold(tokens, |room, at| take(room, self.own[*at].tokens.kinds()))?;
            owed -= covered.len();
            let fits = |at: &usize| take(room, self.own[*at].tokens.kinds()).map(|left| room = left).is_some();
            covered.extend(self.of(&self.unsure, name).into_iter().filter(fits));
            payments.push(Payment { name, cost, covered });
        }
        (owed == 0).then_some(payments)
    }

    /// For each model, the latest responses if their tokens are just what it grew by.
    fn paid_exactly<'a>(&self, statement: &'a Statement, before: Option<&Statement>) -> Vec<Payment<'a>> {
        let payment = |name| {
            let ((mut room, cost), mut latest) = (statement.grown_since(before, name)?, self.of(&self.sure, name));
            let mut covered = Vec::new();
            while room != [0; 4] {
                covered.push(latest.pop()?);
                room = take(room, self.own[*covered.last()?].tokens.kinds())?;
            }
            (!covered.is_empty()).then_some(Payment { name, cost, covered })
        };
        statement.names().filter_map(payment).collect()
    }

    /// The start that explains the most responses, with the least left over.
    fn likeliest_start<'a>(&self, first: &Statement, relatives: &'a [Statement]) -> Option<&'a Statement> {
        let merit = |start: &'a Statement| {
            let is_within = start.names().all(|name| first.grown_since(Some(start), name).is_some());
            let payments = self.paid_in_full(first, Some(start)).filter(|_| is_within)?;
            let covered: usize = payments.iter().map(|payment| payment.covered.len()).sum();
            let tokens =
                start.models.iter().flat_map(|(_, tokens, _)| tokens).fold(0, |sum, more| more.saturating_add(sum));
            Some(((covered, tokens), start))
        };
        relatives.iter().filter_map(merit).max_by_key(|(merit, _)| *merit).map(|(_, start)| start)
    }
}

fn take(from: [u64; 4], amounts: [u64; 4]) -> Option<[u64; 4]> {
    (0..4).all(|kind| from[kind] >= amounts[kind]).then(|| std::array::from_fn(|kind| from[kind] - amounts[kind]))
}

impl Statement {
    fn names(&self) -> impl Iterator<Item = &str> {
        let is_first = |(index, (name, ..)): &(usize, &(String, _, _))| {
            self.models[..*index].iter().all(|(other, ..)| other != name)
        };
        self.models.iter().enumerate().filter(is_first).map(|(_, (name, ..))| name.as_str())
    }

    fn of(&self, name: &str) -> ([u64; 4], f64) {
        let lines = self.models.iter().filter(|(other, ..)| other == name);
        lines.fold(([0; 4], 0.0), |(sum, total), (_, tokens, cost)| {
            (std::array::from_fn(|kind| sum[kind].saturating_add(tokens[kind])), total + cost)
        })
    }

    fn grown_since(&self, before: Option<&Self>, name: &str) -> Option<([u64; 4], f64)> {
        let ((tokens, cost), (earlier_tokens, earlier_cost)) =
            (self.of(name), before.map_or(([0; 4], 0.0), |before| before.of(name)));
        Some((take(tokens, earlier_tokens)?, cost - earlier_cost)).filter(|(_, cost)| *cost >= 0.0)
    }
}
