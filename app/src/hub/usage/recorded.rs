//! The decision: which responses Claude's own statements of cost pay for, and how much of that is each one's.
//!
//! A statement is a running total, and includes calls that no transcript has, such as for a title. So a stretch of
//! responses costs what the total grew by, provided that its tokens grew by at least theirs.

use super::findings::{Model, Response, Statement};

/// How the usual prices of [`super::findings::Tokens`] compare. These only spread a known sum over days and runs.
const WEIGHTS: [f64; 6] = [1.0, 5.0, 0.1, 1.25, 2.0, 0.0];

/// What a session's first statement starts from.
pub enum Opening {
    Nothing,
    /// A fork's parent had got this far.
    After(Statement),
    /// A fork inherited a sum that was never written down.
    Unknown,
}

/// Spending that belongs to no response: its time, model and cost.
pub type Extra = (i64, String, f64);

/// `own` is in the order of time. `costs` has the catalogue's for each, and gets the recorded one where there is one.
pub fn apply(
    statements: &[Statement],
    opening: Opening,
    models: &[Model],
    own: &[Response],
    costs: &mut [Option<f64>],
) -> Vec<Extra> {
    let (mut extras, mut paid_up_to) = (Vec::new(), vec![0; models.len()]);
    let mut previous = if let Opening::After(inherited) = &opening { Some(inherited) } else { None };
    for (index, statement) in statements.iter().enumerate() {
        let before = previous.replace(statement).filter(|before| before.opened_at == statement.opened_at);
        let is_usable = statement.is_reliable && !(index == 0 && matches!(opening, Opening::Unknown));
        let due = own.partition_point(|response| response.at <= statement.at);
        // Subagents and compaction can go on after the main thread's last response.
        let perhaps_due = due + own[due..].iter().take_while(|response| response.is_aside).count();
        for name in statement.names().filter(|_| is_usable) {
            let Some((tokens, cost)) = statement.grown_since(before, name) else { continue };
            let is_unpaid =
                |at: &usize| models[own[*at].model as usize].name == name && *at >= paid_up_to[own[*at].model as usize];
            let (sure, unsure): (Vec<_>, Vec<_>) =
                (0..perhaps_due).filter(is_unpaid).partition(|at| *at < due && !own[*at].is_cut_off);
            let Some(mut room) = sure.iter().try_fold(tokens, |room, at| take(room, own[*at].tokens.kinds())) else {
                continue;
            };
            let mut covered = sure;
            covered.extend(
                unsure.into_iter().filter(|at| take(room, own[*at].tokens.kinds()).map(|left| room = left).is_some()),
            );

            let weight = |at: &usize| own[*at].tokens.cost(&WEIGHTS).max(1.0);
            let sum: f64 = covered.iter().map(weight).sum();
            for at in &covered {
                costs[*at] = Some(cost * weight(at) / sum);
                paid_up_to[own[*at].model as usize] = paid_up_to[own[*at].model as usize].max(at + 1);
            }
            extras.extend((covered.is_empty() && cost > 0.0).then(|| (statement.at, name.to_owned(), cost)));
        }
        paid_up_to.iter_mut().for_each(|paid| *paid = due.max(*paid));
    }
    extras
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
