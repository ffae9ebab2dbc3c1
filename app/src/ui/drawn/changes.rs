//! The Changes tab: what to compare with, the forecast, and the files.

use std::collections::{HashMap, HashSet};

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::controls::{self, Button};
use super::diff::Part;
use super::{Pen, comments, forecast, gates, html};
use crate::hub::Hub;
use crate::hub::changes::{self, checkpoints, notes, restore};
use crate::message_args;
use crate::model::{ChangedFile, CheckpointId, Comment, Comparison, FileStatus, Lane, LaneId, Names, Result, Since};

const FILES_IN_PAGE: usize = 300;
const PICTURES: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Asked {
    pub since: Option<Since>,
    pub checkpoint: Option<CheckpointId>,
    pub split: Option<bool>,
    pub skip: Option<usize>,
}

impl Asked {
    pub fn address(self, lane: LaneId) -> String {
        let query = serde_urlencoded::to_string(self).unwrap_or_default();
        format!("/lanes/{lane}/changes{}{query}", if query.is_empty() { "" } else { "?" })
    }
}

/// A lane's files, as one reader sees them.
pub struct Files<'a> {
    pub pen: &'a Pen,
    pub lane: LaneId,
    pub asked: Asked,
    /// None where they are only to be read.
    pub notes: Option<(&'a HashMap<String, String>, &'a [Comment])>,
}

fn blob(file: &ChangedFile) -> String {
    file.new_id.clone().or(file.old_id.clone()).unwrap_or_default()
}

/// What a viewed mark is for. It has the mode too, so that a file which is made executable is read again.
fn version(file: &ChangedFile) -> String {
    format!("{} {}", blob(file), file.new_mode.as_deref().unwrap_or_default())
}

impl Files<'_> {
    fn id(&self, file: &ChangedFile) -> String {
        format!("file-{}-{:x}", self.lane, xxh3_64(file.path.as_bytes()))
    }

    fn is_viewed(&self, file: &ChangedFile) -> bool {
        let mark = self.notes.and_then(|(viewed, _)| viewed.get(&file.path));
        // A mark that was made through the API names only the content.
        mark.is_some_and(|mark| *mark == version(file) || *mark == blob(file))
    }

    fn status(&self, file: &ChangedFile) -> impl IntoView + use<> {
        let name = self.pen.message("file-status", message_args!(status = file.status.as_str()));
        view! { <span class="file-status" data-file=file.status.as_str() role="img" title=name.clone() aria-label=name></span> }
    }

    /// Each directory once, above what it holds.
    fn tree(&self, files: &[ChangedFile]) -> AnyView {
        let (mut rows, mut open) = (Vec::new(), Vec::new());
        for file in files {
            let mut parts: Vec<_> = file.path.split('/').collect();
            let name = parts.pop().unwrap_or_default().to_owned();
            let shared = open.iter().zip(&parts).take_while(|(a, b)| a == b).count();
            let indent = |depth: usize| format!("--depth:{}", depth.min(8));
            for (depth, part) in parts.iter().enumerate().skip(shared) {
                rows.push(view! { <li class="directory" style=indent(depth)>{format!("{part}/")}</li> }.into_any());
            }
            let row = view! {
                <li style=indent(parts.len()) class:viewed=self.is_viewed(file)>
                    <button type="button" data-jump=self.id(file) title=file.path.clone()>{self.status(file)}<span>{name}</span></button>
                </li>
            };
            rows.push(row.into_any());
            open = parts;
        }
        view! { <nav class="tree" aria-label=self.pen.text("changes-files")><ul>{rows}</ul></nav> }.into_any()
    }

    /// What has changed that the lines don't show.
    fn remarks(&self, file: &ChangedFile) -> impl IntoView + use<> {
        let pen = self.pen;
        let mode = file.mode_remark().map(|remark| pen.message("diff-mode", message_args!(remark = remark.as_str())));
        let line_ends = file
            .line_ends
            .map(|ends| pen.message("diff-line-ends", message_args!(old = ends.old.as_str(), new = ends.new.as_str())));
        mode.into_iter().chain(line_ends).map(|words| view! { <p class="file-remark">{words}</p> }).collect_view()
    }

    fn content(&self, file: &ChangedFile) -> AnyView {
        let (pen, lane) = (self.pen, self.lane);
        let hint = |text: String| view! { <p class="hint">{text}</p> }.into_any();
        let picture = |id: &Option<String>, caption: String| {
            let source = format!("/api/lanes/{lane}/images/{}", id.as_ref()?);
            Some(
                view! { <figure><img src=source alt=file.path.clone() loading="lazy" /><figcaption>{caption}</figcaption></figure> },
            )
        };
        let is_picture = PICTURES.iter().any(|kind| file.path.to_lowercase().ends_with(&format!(".{kind}")));
        if file.submodule {
            let [old, new] = [&file.old_id, &file.new_id].map(|id| format!("{:.10}", id.as_deref().unwrap_or("—")));
            hint(pen.message("diff-submodule", message_args!(old = old, new = new)))
        } else if file.binary && is_picture {
            let pictures =
                (picture(&file.old_id, pen.text("diff-before")), picture(&file.new_id, pen.text("diff-after")));
            view! { <div class="pictures">{pictures}</div> }.into_any()
        } else if file.binary {
            hint(pen.text("diff-binary"))
        } else if file.added + file.removed == 0 {
            hint(pen.message("diff-no-lines", message_args!(status = file.status.as_str())))
        } else {
            let comments = self.notes.iter().flat_map(|(_, all)| *all).filter(|comment| comment.path == file.path);
            let part = Part {
                path: file.path.clone(),
                old: file.old_id.clone(),
                new: file.new_id.clone(),
                // A new or deleted file has one side.
                split: self.asked.split == Some(true) && file.old_id.is_some() && file.new_id.is_some(),
                from: 0,
                comments: comments.map(|comment| comment.id.to_string()).collect::<Vec<_>>().join(","),
                language: pen.language,
            };
            part.placeholder(
                lane,
                (file.added + file.removed) as usize + if file.status == FileStatus::Modified { 7 } else { 0 },
            )
        }
    }

    fn marks(&self, file: &ChangedFile) -> impl IntoView + use<> {
        let (is_viewed, address) = (self.is_viewed(file), self.asked.address(self.lane));
        let place = [("comment", Some(&file.path)), ("old", file.old_id.as_ref()), ("new", file.new_id.as_ref())];
        let place = serde_urlencoded::to_string(place).unwrap_or_default();
        let mark = json!({"path": file.path, "blob": (!is_viewed).then(|| version(file))}).to_string();
        view! {
            <div class="file-marks">
                <a class="comment" href=format!("{address}{}{place}", if address.contains('?') { '&' } else { '?' })>{self.pen.text("comment-label")}</a>
                <label>
                    <input type="checkbox" checked=is_viewed data-call=format!("POST /api/lanes/{}/viewed", self.lane) data-body=mark />
                    {self.pen.text("changes-viewed")}
                </label>
            </div>
        }
    }

    pub fn section(&self, file: &ChangedFile) -> AnyView {
        let is_viewed = self.is_viewed(file);
        let name = file.old_path.as_ref().map_or(file.path.clone(), |old| format!("{old} → {}", file.path));
        view! {
            <div class="file" id=format!("{}-box", self.id(file))>
                {self.notes.map(|_| self.marks(file))}
                <details id=self.id(file) open=!is_viewed data-state=is_viewed.to_string()>
                    <summary>
                        {self.status(file)}
                        <code title=name.clone()><bdi>{name.clone()}</bdi></code>
                        {(!file.binary).then(|| controls::lines(self.pen, std::slice::from_ref(file)))}
                    </summary>
                    {self.remarks(file)}
                    {self.content(file)}
                </details>
            </div>
        }
        .into_any()
    }
}

fn toolbar(pen: &Pen, whole: &Lane, asked: Asked, files: &[ChangedFile], version: &str) -> impl IntoView + use<> {
    let lane = whole.id;
    let link = |to: Asked, is_current: bool, label: String| {
        view! { <a href=to.address(lane) aria-current=is_current.then_some("true")>{label}</a> }
    };
    let since = |since: &Since| {
        let to =
            Asked { since: Some(*since).filter(|since| *since != Since::Base), split: asked.split, ..Asked::default() };
        let is_current = asked.checkpoint.is_none() && asked.since.unwrap_or_default() == *since;
        link(to, is_current, pen.message("changes-since", message_args!(since = since.as_str())))
    };
    let layout = |(split, label)| link(Asked { split, ..asked }, split == asked.split.filter(|split| *split), label);
    let reviewed =
        Button::new(pen.text("changes-mark-reviewed"), "POST", lane, "reviewed").sending(json!({"version": version}));
    // Marking takes in every change, and the last turn shows only some.
    let reviewed = (asked.since != Some(Since::Turn)).then(|| reviewed.saying(pen.text("changes-marked")).view());
    view! {
        <div class="changes-tools" id="changes-tools">
            <div class="switch">{Since::ALL.iter().map(since).collect_view()}</div>
            <span class="hint">
                {controls::size(pen, files)}
            </span>
            <div class="switch layout">{[(None, pen.text("changes-unified")), (Some(true), pen.text("changes-split"))].map(layout)}</div>
            {(asked.checkpoint.is_none() && !files.is_empty()).then(|| (gates::review_button(pen, whole), reviewed))}
        </div>
    }
}

pub async fn page(hub: &Hub, pen: &Pen, lane: &Lane, asked: Asked) -> Result<String> {
    let (id, comparison) =
        (lane.id, Comparison { since: asked.since.unwrap_or_default(), checkpoint: asked.checkpoint });
    let (changes, viewed, comments) =
        tokio::try_join!(changes::list(hub, id, comparison), notes::viewed(hub, id), notes::comments(hub, id))?;
    let checkpoint = match asked.checkpoint {
        Some(wanted) => checkpoints::list(hub, id).await?.into_iter().find(|one| one.id == wanted),
        None => None,
    };
    let moved_on = if checkpoint.is_some() { restore::moved_on(hub, id).await? } else { HashSet::new() };
    let checkpoint = checkpoint.map(|one| {
        let words = pen.message("changes-at-checkpoint", message_args!(time = pen.time_to_the_second(one.created_at)));
        view! { <div class="notice"><p>{words}</p>{super::checkpoints::restore(pen, id, one.id, &moved_on)}</div> }
    });
    let review = gates::review_notice(hub, pen, lane).await;
    let skipped = (!changes.skipped.is_empty())
        .then(|| view! { <p class="notice">{pen.message("changes-skipped", message_args!(paths = Names(changes.skipped.clone()).to_string()))}</p> });
    let private = (!changes.private.is_empty())
        .then(|| view! { <p class="notice">{pen.message("changes-private", message_args!(paths = Names(changes.private.clone()).to_string()))}</p> });

    let files = Files { pen, lane: id, asked, notes: Some((&viewed, &comments)) };
    let skip = asked.skip.filter(|skip| *skip < changes.files.len()).unwrap_or(0);
    let end = changes.files.len().min(skip + FILES_IN_PAGE);
    let shown = &changes.files[skip..end];
    let turn = |skip: usize, label: String| view! { <a class="button" href=Asked { skip: Some(skip), ..asked }.address(id)>{label}</a> };
    let body = match shown {
        [] => controls::empty(pen.message("changes-none", message_args!(since = comparison.since.as_str()))),
        _ => view! {
            <div class="changes-body" id=format!("changes-{skip}")>
                {files.tree(shown)}
                <div class="changes-files">
                    {shown.iter().map(|file| files.section(file)).collect_view()}
                    <div class="buttons">
                        {(skip > 0).then(|| turn(skip.saturating_sub(FILES_IN_PAGE), pen.text("changes-earlier")))}
                        {(end < changes.files.len()).then(|| turn(end, pen.message("changes-later", message_args!(count = changes.files.len() - end))))}
                    </div>
                </div>
            </div>
        }
        .into_any(),
    };
    Ok(html(view! {
        {toolbar(pen, lane, asked, &changes.files, &changes.version)}
        <div class="notices" id="notices">{checkpoint}{review}{forecast::notices(hub, pen, lane, &changes.unresolved)}{skipped}{private}</div>
        {body}
        {comments::tray(pen, id, &comments)}
    }))
}
