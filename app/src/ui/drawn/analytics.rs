//! The Analytics page's figures and charts.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use leptos::prelude::*;

use super::costs::{limit_name, limit_state};
use super::{Pen, draw, html};
use crate::hub::Hub;
use crate::hub::usage::View;
use crate::message_args;
use crate::model::Dimension::{Day, Lane, Model, Project, Tool as ByTool};
use crate::model::{Listing, Locale, Result, Scope, Tool, Usage, UsageRow, directory_name};
use crate::ui::address::encoded;

/// A longer period shows its last days, and a longer list its dearest rows. An export has them all.
const MAX_DAYS: i64 = 366;
const MAX_ROWS: usize = 20;

/// What the bars measure.
#[derive(Clone, Copy)]
struct Chart<'a> {
    pen: &'a Pen,
    by_tokens: bool,
}

/// The tools' shares of one day, model, project or lane.
#[derive(Default)]
struct Group(Vec<(Tool, Usage)>);

impl Group {
    fn usage(&self) -> Usage {
        self.0.iter().map(|(_, usage)| *usage).sum()
    }
}

fn grouped<K: Ord>(rows: &[UsageRow], key: impl Fn(&UsageRow) -> K) -> BTreeMap<K, Group> {
    let mut groups = BTreeMap::<_, Group>::new();
    rows.iter().for_each(|row| groups.entry(key(row)).or_default().0.push((row.tool, row.usage)));
    groups.values_mut().for_each(|group| group.0.sort_by_key(|(tool, _)| *tool));
    groups
}

/// `here` is the page's query, which the links to prices keep.
pub async fn page(hub: &Hub, locale: Locale, scope: Scope, by_tokens: bool, here: String) -> Result<Listing> {
    draw(hub, locale, scope, move |view, pen| {
        let (totals, [days, tools, models, projects, lanes]) = view.split([&[Day], &[ByTool], &[Model], &[Project], &[Lane]])?;
        let (all, waiting): (Usage, _) = ([totals.claude, totals.codex].into_iter().sum(), view.waiting()?);
        // With no price at all, a chart of cost would be empty.
        let chart = Chart { pen: &pen, by_tokens: by_tokens || all.cost_usd.is_none() };
        let plain = |name: &str| (name.to_owned(), ().into_any());
        let model = |row: &UsageRow| {
            let name = row.model.clone().unwrap_or_default();
            let link = view! { <a class="link" href=format!("/analytics?{here}&price={}", encoded(&name))>{pen.message("price-link", message_args!(state = view.prices.get(&name).map_or("unset", |_| "set")))}</a> };
            if name.is_empty() { plain(&pen.text("usage-unknown")) } else { (name, link.into_any()) }
        };
        let lane = |row: &UsageRow| {
            let waited = row.lane_id.and_then(|lane| waiting.get(&lane)).map(|seconds| pen.message("usage-waited", message_args!(duration = pen.language.duration(*seconds))));
            (row.title.clone().unwrap_or_else(|| pen.text("usage-no-lane")), view! { <span class="hint">{waited}</span> }.into_any())
        };
        let project = |row: &UsageRow| {
            let path = row.project.as_deref().unwrap_or_default();
            let has_namesake = projects.iter().filter_map(|other| other.project.as_deref()).any(|other| other != path && directory_name(other) == directory_name(path));
            plain(&if path.is_empty() { pen.text("usage-unknown") } else if has_namesake { path.into() } else { directory_name(path).into() })
        };
        let body = if days.is_empty() {
            view! { <p class="hint">{pen.text("usage-none")}</p> }.into_any()
        } else {
            view! {
                {figures(&pen, &all, waiting.values().sum())}
                {(all.unpriced_tokens > 0).then(|| view! {
                    <p class="warning">{pen.message("usage-unpriced", message_args!(tokens = pen.language.short_count(all.unpriced_tokens)))}</p>
                })}
                {chart.days(&days)}
                <div class="breakdowns">
                    {chart.table("model", &models, |row| row.model.clone(), model)}
                    {chart.table("tool", &tools, |row| row.tool, |row| plain(row.tool.product_name()))}
                    {chart.table("project", &projects, |row| row.project.clone(), project)}
                    {chart.table("lane", &lanes, |row| row.lane_id, lane)}
                </div>
            }
            .into_any()
        };
        let html = html((body, limits(&view, &pen)?, faults(&view, &pen)?));
        let projects = grouped(&projects, |row| row.project.clone()).into_keys().flatten().collect();
        Ok(Listing { html, projects, total: days.len(), next: None })
    })
    .await
}

fn figures(pen: &Pen, all: &Usage, waited: u64) -> AnyView {
    let figure = |name: String, value: String| view! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    view! {
        <dl class="figures">
            {figure(pen.text("usage-cost"), all.cost_usd.map_or_else(|| pen.language.cost(all), |cost| pen.language.dollars(cost)))}
            {figure(pen.text("usage-token-count"), pen.language.short_count(all.tokens()))}
            {all.cache_hit_rate().map(|percent| figure(pen.text("usage-cache-hits"), format!("{percent}%")))}
            {figure(pen.text("usage-waiting"), pen.language.duration(waited))}
        </dl>
    }
    .into_any()
}

impl Chart<'_> {
    fn size(self, usage: &Usage) -> f64 {
        if self.by_tokens { usage.tokens() as f64 } else { usage.cost_usd.unwrap_or(0.0) }
    }

    /// A piece for each tool, as a share of the largest group.
    fn bar(self, group: &Group, largest: f64) -> AnyView {
        let piece = |(tool, usage): &(Tool, Usage)| {
            view! { <i data-tool=tool.as_str() style=format!("flex-basis:{:.2}%", self.size(usage) * 100.0 / largest.max(f64::MIN_POSITIVE))></i> }
        };
        group.0.iter().map(piece).collect_view().into_any()
    }

    fn days(self, rows: &[UsageRow]) -> Option<AnyView> {
        let (pen, mut days) = (
            self.pen,
            grouped(rows, |row| row.day.as_ref().and_then(|day| day.parse::<Date>().ok()).unwrap_or_default()),
        );
        let last = *days.last_key_value()?.0;
        let first = last
            .saturating_sub((MAX_DAYS - 1).days())
            .max(*days.first_key_value()?.0)
            .min(last.saturating_sub(13.days()));
        let days = days.split_off(&first);
        let peak = days.values().map(Group::usage).max_by(|a, b| self.size(a).total_cmp(&self.size(b)))?;
        let column = |day: Date| {
            let words = |usage: Usage| {
                format!(
                    "{}: {} · {}",
                    pen.day(day),
                    pen.language.cost(&usage),
                    pen.message("usage-tokens", message_args!(tokens = pen.language.short_count(usage.tokens())))
                )
            };
            let label = days.get(&day).map(|group| words(group.usage()));
            view! { <div role=label.as_ref().map(|_| "img") title=label>{days.get(&day).map(|group| self.bar(group, self.size(&peak)))}</div> }
        };
        let top = if self.by_tokens {
            pen.language.short_count(peak.tokens())
        } else {
            pen.language.dollars(self.size(&peak))
        };
        let view = view! {
            <section>
                <div class="buttons spread">
                    <h2>{pen.message("usage-chart", message_args!(of = if self.by_tokens { "tokens" } else { "cost" }))}</h2>
                    <p class="legend">{Tool::ALL.iter().map(|tool| view! { <span><i data-tool=tool.as_str()></i>{tool.product_name()}</span> }).collect_view()}</p>
                </div>
                <div class="day-chart">
                    <span class="hint">{top}</span>
                    <div class="columns-of-days">{first.series(1.day()).take_while(|day| *day <= last).map(column).collect_view()}</div>
                    <p class="buttons spread hint"><span>{pen.day(first)}</span><span>{pen.day(last)}</span></p>
                </div>
            </section>
        };
        Some(view.into_any())
    }

    /// `name` gives a row's name, and what stands after it.
    fn table<K: Ord>(
        self,
        by: &'static str,
        rows: &[UsageRow],
        key: impl Fn(&UsageRow) -> K,
        name: impl Fn(&UsageRow) -> (String, AnyView),
    ) -> AnyView {
        let (pen, mut groups) = (self.pen, grouped(rows, &key).into_iter().collect::<Vec<_>>());
        groups.sort_by(|(_, a), (_, b)| {
            self.size(&b.usage()).total_cmp(&self.size(&a.usage())).then(b.usage().tokens().cmp(&a.usage().tokens()))
        });
        let (largest, more) =
            (groups.first().map_or(0.0, |(_, group)| self.size(&group.usage())), groups.len().saturating_sub(MAX_ROWS));
        let line = |(own, group): &(K, Group)| {
            let ((name, after), usage) = (name(rows.iter().find(|row| key(row) == *own)?), group.usage());
            Some(view! {
                <tr>
                    <th scope="row">
                        <p><span title=name.clone()>{name.clone()}</span>{after}</p>
                        <div class="bar">{self.bar(group, largest)}</div>
                    </th>
                    <td>{pen.language.short_count(usage.tokens())}</td>
                    <td class="optional">{usage.cache_hit_rate().map(|percent| format!("{percent}%"))}</td>
                    <td>{pen.language.cost(&usage)}</td>
                </tr>
            })
        };
        view! {
            <section data-by=by>
                <table>
                    <thead>
                        <tr>
                            <th scope="col"><h2>{pen.message("usage-by", message_args!(by = by))}</h2></th>
                            <th scope="col">{pen.text("usage-token-count")}</th>
                            <th scope="col" class="optional">{pen.text("usage-cached")}</th>
                            <th scope="col">{pen.text("usage-show-cost")}</th>
                        </tr>
                    </thead>
                    <tbody>{groups.iter().take(MAX_ROWS).map(line).collect_view()}</tbody>
                </table>
                {(more > 0).then(|| view! { <p class="hint">{pen.message("usage-more", message_args!(count = more))}</p> })}
            </section>
        }
        .into_any()
    }
}

fn limits(view: &View, pen: &Pen) -> Result<Option<AnyView>> {
    let limits = view.limits()?;
    let meter = |limit| {
        view! {
            <label>
                <span>{limit_name(pen, limit)}</span>
                <meter min="0" max="100" high="85" optimum="0" value=limit.used_percent></meter>
                <span class="hint">{limit_state(pen, limit)}</span>
            </label>
        }
    };
    let section = || view! { <section><h2>{pen.text("limits-title")}</h2><div class="limits">{limits.iter().map(meter).collect_view()}</div></section> };
    Ok((!limits.is_empty()).then(|| section().into_any()))
}

fn faults(view: &View, pen: &Pen) -> Result<Option<AnyView>> {
    let faults = view.faults()?;
    let (lines, files) = (
        faults.iter().filter_map(|(_, lines)| *lines).sum::<u32>(),
        faults.iter().filter(|(_, lines)| lines.is_none()).count(),
    );
    let item = |(path, lines): &(String, Option<u32>)| view! { <li><code>{path.clone()}</code>{lines.map(|lines| format!(" ({lines})"))}</li> };
    let details = || {
        view! {
            <details class="faults">
                <summary>{pen.message("usage-faults", message_args!(lines = lines, files = files))}</summary>
                <ul>{faults.iter().take(100).map(item).collect_view()}</ul>
            </details>
        }
    };
    Ok((!faults.is_empty()).then(|| details().into_any()))
}
