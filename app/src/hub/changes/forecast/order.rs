//! An order of landing that meets few conflicts.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Conflict, LaneId};

/// First the lanes that can all land cleanly, each time the one that blocks the fewest others; then the rest.
pub fn landing_order(conflicts: &BTreeMap<LaneId, Vec<Conflict>>, can_land: impl Fn(&LaneId) -> bool) -> Vec<LaneId> {
    let rivals = |id: &LaneId| conflicts[id].iter().filter_map(|conflict| conflict.lane_id);
    let all: Vec<_> = conflicts.keys().copied().filter(can_land).collect();
    let mut clean: BTreeSet<_> =
        all.iter().copied().filter(|id| conflicts[id].iter().all(|conflict| conflict.lane_id.is_some())).collect();
    let mut order = Vec::new();
    while let Some(next) =
        clean.iter().copied().min_by_key(|id| rivals(id).filter(|rival| clean.contains(rival)).count())
    {
        rivals(&next).chain([next]).for_each(|id| _ = clean.remove(&id));
        order.push(next);
    }
    let rest: Vec<_> = all.into_iter().filter(|id| !order.contains(id)).collect();
    [order, rest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lane_that_collides_with_several_lands_after_them() {
        let with = |others: &[Option<i64>]| {
            others.iter().map(|id| Conflict { lane_id: id.map(LaneId), paths: Vec::new() }).collect()
        };
        let lanes = [
            (1, with(&[Some(2), Some(3)])),
            (2, with(&[Some(1)])),
            (3, with(&[Some(1)])),
            (4, with(&[None])),
            (5, with(&[])),
        ];
        let conflicts = lanes.into_iter().map(|(id, conflicts)| (LaneId(id), conflicts)).collect();
        assert_eq!(landing_order(&conflicts, |_| true), [5, 2, 3, 1, 4].map(LaneId));
    }
}
