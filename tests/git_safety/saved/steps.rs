//! The steps of a case. In each list the plainest choice comes first, because a failure shrinks towards it.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::model::LOCAL;
use crate::support::Moment;

/// The files that both the lane and the base change. `image` is binary.
pub const SHARED: &[&str] = &["README", "a", "image"];
/// `d` is by turns a file and a directory.
const WRITTEN: &[&str] = &["README", "a", "image", "run", "d", "d/inner", "ghi chú", LOCAL];
const DELETED: &[&str] = &["README", "image", "run", "d", "d/inner", LOCAL];
/// About as many calls to git as the longest request makes.
const CALLS: usize = 40;

#[derive(Clone, Debug)]
pub enum Step {
    Edit(Edit),
    /// The agent makes these edits between two checkpoints.
    Turn(Vec<Edit>),
    Stage,
    Commit,
    BaseCommit(&'static str),
    /// The lane and the base both change this file.
    Collide(&'static str),
    Land(Landing),
    /// The side is the one that is taken in each conflict.
    Update(Side, Option<Moment>),
    Restore(Index, AfterRestore),
    RewriteBase(Rewrite),
    RemoveAndBringBack {
        deletes_branch: bool,
    },
    CollectGarbage,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Write(&'static str),
    Delete(&'static str),
    ToggleExecutable,
    /// Writes [`LOCAL`], and rules that do or don't ignore it.
    IgnoreLocal(bool),
    GrowTrackedFile,
    WriteDump,
}

#[derive(Clone, Debug)]
pub enum Landing {
    Plain(&'static str),
    /// A squash whose pre-commit hook rewrites files.
    Reformatted,
    WhileTheUserCommits(&'static str, Moment),
    Killed(&'static str, Moment),
}

#[derive(Clone, Copy, Debug)]
pub enum Side {
    Lane,
    Base,
    /// A new version, written in the lane.
    Rewritten,
}

#[derive(Clone, Copy, Debug)]
pub enum AfterRestore {
    Keep,
    Undo,
    KillDuring(Moment),
}

/// What the user does to the base's newest commit.
#[derive(Clone, Copy, Debug)]
pub enum Rewrite {
    Reword,
    Rebase,
    Rewind,
}

fn any_moment() -> impl Strategy<Value = Moment> {
    prop_oneof![(1..CALLS).prop_map(Moment::BeforeCall), (1..CALLS).prop_map(Moment::AfterCall)]
}

fn any_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        8 => select(WRITTEN).prop_map(Edit::Write),
        3 => select(DELETED).prop_map(Edit::Delete),
        1 => Just(Edit::ToggleExecutable),
        4 => any::<bool>().prop_map(Edit::IgnoreLocal),
        1 => Just(Edit::GrowTrackedFile),
        1 => Just(Edit::WriteDump),
    ]
}

fn any_landing() -> impl Strategy<Value = Landing> {
    let strategy = || select(&["squash", "merge"][..]);
    prop_oneof![
        strategy().prop_map(Landing::Plain),
        Just(Landing::Reformatted),
        (strategy(), any_moment()).prop_map(|(strategy, moment)| Landing::WhileTheUserCommits(strategy, moment)),
        (strategy(), any_moment()).prop_map(|(strategy, moment)| Landing::Killed(strategy, moment)),
    ]
}

pub fn any_step() -> impl Strategy<Value = Step> {
    let side = select(&[Side::Lane, Side::Base, Side::Rewritten][..]);
    let rewrite = select(&[Rewrite::Reword, Rewrite::Rebase, Rewrite::Rewind][..]);
    let after_restore = prop_oneof![
        Just(AfterRestore::Keep),
        Just(AfterRestore::Undo),
        any_moment().prop_map(AfterRestore::KillDuring)
    ];
    prop_oneof![
        4 => any_edit().prop_map(Step::Edit),
        6 => vec(any_edit(), 1..5).prop_map(Step::Turn),
        1 => Just(Step::Stage),
        2 => Just(Step::Commit),
        2 => select(SHARED).prop_map(Step::BaseCommit),
        1 => select(SHARED).prop_map(Step::Collide),
        7 => any_landing().prop_map(Step::Land),
        4 => (side, proptest::option::of(any_moment())).prop_map(|(side, kill)| Step::Update(side, kill)),
        5 => (any::<Index>(), after_restore).prop_map(|(checkpoint, after)| Step::Restore(checkpoint, after)),
        4 => rewrite.prop_map(Step::RewriteBase),
        1 => any::<bool>().prop_map(|deletes_branch| Step::RemoveAndBringBack { deletes_branch }),
        1 => Just(Step::CollectGarbage),
    ]
}
