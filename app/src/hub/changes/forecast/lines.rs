//! Telling from the lines that two edits of a text replace whether they conflict, in the cases that leave no doubt.
//! With many lanes on one file, this takes a diff for each lane in place of a merge for each pair.

use crate::hub::git::Replacement;

/// git's merge may place a hunk a little differently from its diff.
const MARGIN: usize = 3;

/// None if only git's own merge can tell.
pub fn conflict(ours: &[Replacement], theirs: &[Replacement]) -> Option<bool> {
    let mut is_certain = true;
    for one in ours {
        let first_near = theirs.partition_point(|other| other.lines.end + MARGIN < one.lines.start);
        for other in theirs[first_near..].iter().take_while(|other| other.lines.start <= one.lines.end + MARGIN) {
            if one.lines == other.lines && one.text != other.text {
                return Some(true);
            }
            is_certain &= one == other;
        }
    }
    is_certain.then_some(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_lines_and_far_lines_are_decided() {
        let edit = |start: usize, text: u64| [Replacement { lines: start..start + 1, text }];
        assert_eq!(conflict(&edit(10, 1), &edit(10, 2)), Some(true));
        assert_eq!(conflict(&edit(10, 1), &edit(10, 1)), Some(false));
        assert_eq!(conflict(&edit(10, 1), &edit(20, 2)), Some(false));
        assert_eq!([conflict(&edit(10, 1), &edit(11, 2)), conflict(&edit(12, 1), &edit(10, 2))], [None, None]);
    }
}
