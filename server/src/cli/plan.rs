//! A landing's plan, in words for a terminal.

use agenthub_app::model::{LandingPlan, Names, Push, Staying};

use super::diff::file_table;
use super::output::{language, printable, text};

fn named(paths: &[String]) -> String {
    printable(&Names(paths.to_vec()).to_string())
}

/// What isn't plain from the lane's diff: what stays behind, and what else a push sends.
pub fn caveats(plan: &LandingPlan, is_pushed: bool) -> Vec<String> {
    let stays = |Staying { path, reason }: &Staying| {
        format!(
            "{} {} ({})",
            text!("plan-stays"),
            printable(path),
            text!("plan-stays-reason", reason = reason.as_str())
        )
    };
    let more = |Push { remote, other_commits, .. }: &Push| {
        let heading = text!("plan-push-more", remote = printable(remote), count = other_commits.len());
        format!("{heading}\n  {}", printable(&other_commits.join("\n  ")))
    };
    let push = plan.push.as_ref().filter(|push| is_pushed && !push.other_commits.is_empty());
    plan.stays.iter().map(stays).chain(push.map(more)).collect()
}

pub fn describe(plan: &LandingPlan, is_pushed: bool) -> String {
    let files = plan.push.as_ref().filter(|_| is_pushed).map_or(&plan.files, |push| &push.files);
    let mut parts = vec![text!("changes-count", count = files.len())];
    parts.extend((!files.is_empty()).then(|| file_table(files)));
    if !plan.large.is_empty() {
        parts.push(format!("{} {}", text!("plan-large", count = plan.large.len()), named(&plan.large)));
    }
    parts.extend(caveats(plan, is_pushed));
    parts.extend(plan.problem.as_ref().filter(|_| !is_pushed).map(|problem| printable(&problem.message(language()))));
    parts.join("\n")
}
