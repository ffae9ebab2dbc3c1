//! Adding usage up, by whatever it is asked for.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;

use super::book::{Bucket, Summary};
use super::view::View;
use crate::model::{Dimension, Error, LaneId, Result, RunId, Tool, Totals, UnknownName, Usage, UsageReport, UsageRow};

/// From `day,model`, or `day` if nothing is named.
pub fn dimensions(typed: &str) -> Result<Vec<Dimension>> {
    let names = typed.split(',').map(str::trim).filter(|name| !name.is_empty());
    let parsed: Result<Vec<_>, _> = names.map(|name| name.to_lowercase().parse()).collect();
    let by = parsed.map_err(|UnknownName { value, choices }| Error::BadDimension { value, choices })?;
    Ok(if by.is_empty() { vec![Dimension::Day] } else { by })
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    day: Option<Date>,
    model: Option<String>,
    project: Option<String>,
    session: Option<(String, Option<String>)>,
    lane: Option<LaneId>,
    run: Option<RunId>,
    tool: Tool,
}

/// One way of splitting the usage.
struct Split<'a> {
    by: &'a [Dimension],
    sums: BTreeMap<Key, Usage>,
}

impl Split<'_> {
    fn add(&mut self, view: &View, id: &str, session: &Summary, buckets: &[(Date, &Bucket, Usage)]) {
        let has = |dimension| self.by.contains(&dimension);
        let (by_day, by_model, by_run) = (has(Dimension::Day), has(Dimension::Model), has(Dimension::Run));
        let (by_project, by_session, by_lane) =
            (has(Dimension::Project), has(Dimension::Session), has(Dimension::Lane) || by_run);
        // A session's buckets mostly share a key, which is then made only once.
        let small = |(day, bucket, _): &(Date, &Bucket, Usage)| {
            (by_day.then_some(*day), by_model.then_some(bucket.model), bucket.run.filter(|_| by_lane))
        };
        for alike in buckets.chunk_by(|a, b| small(a) == small(b)) {
            let (day, model, run) = small(&alike[0]);
            let key = Key {
                day,
                model: model.map(|model| session.models[model as usize].label().into()),
                project: by_project.then(|| view.places.project(&session.cwd).into()),
                session: by_session.then(|| (id.into(), session.title.clone())),
                lane: run.map(|(_, lane)| lane),
                run: run.filter(|_| by_run).and_then(|(run, _)| run),
                tool: session.tool,
            };
            *self.sums.entry(key).or_default() += alike.iter().map(|(.., usage)| *usage).sum();
        }
    }

    fn rows(self, view: &View) -> Vec<UsageRow> {
        let row = |(key, usage): (Key, Usage)| {
            let (session_id, title) = key.session.unzip();
            UsageRow {
                title: title.unwrap_or_else(|| view.places.titles.get(&key.lane?).cloned()),
                day: key.day.map(|day| day.to_string()),
                tool: key.tool,
                model: key.model,
                project: key.project,
                session_id,
                lane_id: key.lane,
                run_id: key.run,
                usage,
            }
        };
        let mut rows: Vec<_> = self.sums.into_iter().map(row).collect();
        if !self.by.contains(&Dimension::Day) {
            rows.sort_by(|a, b| {
                b.usage
                    .cost_usd
                    .unwrap_or(0.0)
                    .total_cmp(&a.usage.cost_usd.unwrap_or(0.0))
                    .then(b.usage.tokens().cmp(&a.usage.tokens()))
            });
        }
        rows
    }
}

impl View<'_> {
    /// Several splits from one pass. Rows are in the order of their days, or else the dearest first.
    pub fn split<const N: usize>(&self, splits: [&[Dimension]; N]) -> Result<(Totals, [Vec<UsageRow>; N])> {
        let (mut splits, mut totals) =
            (splits.map(|by| Split { by, sums: BTreeMap::new() }), HashMap::<Tool, Usage>::new());
        self.each_session(|_, id, session| {
            if self.has(&session) {
                let counted = session.buckets.iter().filter(|bucket| self.counts(bucket));
                let buckets: Vec<_> =
                    counted.map(|bucket| (self.day_of(bucket.at), bucket, self.usage(&session, bucket))).collect();
                *totals.entry(session.tool).or_default() += buckets.iter().map(|(.., usage)| *usage).sum();
                splits.iter_mut().for_each(|split| split.add(self, id, &session, &buckets));
            }
        })?;
        let total = |tool| totals.get(&tool).copied().unwrap_or_default();
        Ok((Totals { claude: total(Tool::Claude), codex: total(Tool::Codex) }, splits.map(|split| split.rows(self))))
    }

    pub fn report(&self, by: &[Dimension]) -> Result<UsageReport> {
        let ((totals, [rows]), faults) = (self.split([by])?, self.faults()?);
        let bad_lines = faults.iter().filter_map(|(_, lines)| lines.map(u64::from)).sum();
        Ok(UsageReport {
            totals,
            rows,
            bad_lines,
            unreadable_files: faults.iter().filter(|(_, lines)| lines.is_none()).count() as u64,
        })
    }

    /// How long each lane's agent waited for an answer, in seconds.
    pub fn waiting(&self) -> Result<BTreeMap<LaneId, u64>> {
        let mut millis = BTreeMap::<_, u64>::new();
        for (lane, tool, repo, waited) in self.lanes.waits(self.period.start, self.period.end)? {
            let is_in_scope = self.tool.is_none_or(|own| own.as_str() == tool)
                && self.project.as_ref().is_none_or(|project| *project == repo)
                && self.lane.is_none_or(|own| own.0 == lane);
            if is_in_scope {
                *millis.entry(LaneId(lane)).or_default() += waited.unsigned_abs();
            }
        }
        Ok(millis.into_iter().map(|(lane, millis)| (lane, millis.div_ceil(1000))).collect())
    }
}

/// For a spreadsheet: with the byte order mark that Excel needs for accents, and with no cell that is a formula.
pub fn csv(rows: &[UsageRow], by: &[Dimension]) -> Result<Vec<u8>> {
    let has = |dimensions: &[Dimension]| dimensions.iter().any(|dimension| by.contains(dimension));
    let named = [
        ("day", has(&[Dimension::Day])),
        ("tool", true),
        ("model", has(&[Dimension::Model])),
        ("project", has(&[Dimension::Project])),
        ("session_id", has(&[Dimension::Session])),
        ("lane_id", has(&[Dimension::Lane, Dimension::Run])),
        ("run_id", has(&[Dimension::Run])),
        ("title", has(&[Dimension::Session, Dimension::Lane, Dimension::Run])),
    ];
    let amounts = ["input", "output", "cache_read", "cache_write", "responses", "cost_usd", "unpriced_tokens"];
    let columns: Vec<_> =
        named.into_iter().filter(|(_, is_there)| *is_there).map(|(name, _)| name).chain(amounts).collect();
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    writer.write_record(&columns).map_err(Error::internal)?;
    for row in rows {
        let fields = serde_json::json!(row);
        let cell = |column: &&str| match &fields[column] {
            serde_json::Value::String(text)
                if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(char::is_control) =>
            {
                format!("'{text}")
            }
            serde_json::Value::String(text) => text.clone(),
            number => number.as_f64().map(|number| number.to_string()).unwrap_or_default(),
        };
        writer.write_record(columns.iter().map(cell)).map_err(Error::internal)?;
    }
    writer.into_inner().map_err(Error::internal)
}
