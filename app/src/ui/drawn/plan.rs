//! The part of the Land dialog that says what will go, and what will stay behind.

use leptos::prelude::*;

use super::{Pen, controls};
use crate::message_args;
use crate::model::{LandingPlan, LargeFiles, Push, Staying};

/// Changes has the rest.
const MAX_LISTED: usize = 200;

pub fn list(pen: &Pen, names: Vec<String>) -> AnyView {
    let more = names.len().checked_sub(MAX_LISTED).filter(|more| *more > 0);
    let more =
        more.map(|count| view! { <li class="hint">{pen.message("plan-more", message_args!(count = count))}</li> });
    let items = names.into_iter().take(MAX_LISTED).map(|name| view! { <li><code>{name}</code></li> });
    view! { <ul class="names" tabindex="0">{items.collect_view()}{more}</ul> }.into_any()
}

fn large_files(pen: &Pen, paths: &[String]) -> AnyView {
    let segment = |choice: &LargeFiles| {
        view! {
            <label>
                <input type="radio" name="largeFiles" value=choice.as_str() required />
                <span>{pen.message("plan-large-choice", message_args!(choice = choice.as_str()))}</span>
            </label>
        }
    };
    view! {
        <fieldset class="warning">
            <legend>{pen.message("plan-large", message_args!(count = paths.len()))}</legend>
            {list(pen, paths.to_vec())}
            <div class="segments">{LargeFiles::ALL.iter().map(segment).collect_view()}</div>
        </fieldset>
    }
    .into_any()
}

fn staying(pen: &Pen, stays: &[Staying]) -> AnyView {
    let item = |Staying { path, reason }: &Staying| {
        let why = pen.message("plan-stays-reason", message_args!(reason = reason.as_str()));
        view! { <li><code>{path.clone()}</code>" "<span class="hint">{why}</span></li> }
    };
    view! {
        <div class="field">
            <p>{pen.text("plan-stays")}</p>
            <ul class="names" tabindex="0">{stays.iter().take(MAX_LISTED).map(item).collect_view()}</ul>
        </div>
    }
    .into_any()
}

pub fn summary(pen: &Pen, plan: &LandingPlan) -> AnyView {
    let paths = plan.files.iter().map(|file| file.path.clone()).collect();
    view! {
        <details class="plan">
            <summary>{controls::size(pen, &plan.files)}</summary>
            {list(pen, paths)}
        </details>
        {(!plan.large.is_empty()).then(|| large_files(pen, &plan.large))}
        {(!plan.stays.is_empty()).then(|| staying(pen, &plan.stays))}
    }
    .into_any()
}

/// Only where a pull request would send more than the lane's own work.
pub fn push(pen: &Pen, push: &Push) -> Option<AnyView> {
    let args = message_args!(remote = push.remote.clone(), count = push.other_commits.len());
    (!push.other_commits.is_empty()).then(|| {
        view! {
            <div class="warning">
                <p>{pen.message("plan-push-more", args)}</p>
                {list(pen, push.other_commits.clone())}
                <p class="hint">{pen.text("plan-push-size")}" "{controls::size(pen, &push.files)}</p>
            </div>
        }
        .into_any()
    })
}
