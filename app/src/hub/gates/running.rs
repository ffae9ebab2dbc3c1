//! Running gates: one at a time in a lane, and only a few checks at once on the machine.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};

use super::job::{Job, Log};
use super::{Outcome, current_version, gather, list, named, plain_review, record};
use crate::hub::changes::work::Work;
use crate::hub::config::Config;
use crate::hub::lanes::add_ports;
use crate::hub::locks::guard;
use crate::hub::pipelines::settings::{Rule, Test};
use crate::hub::{Hub, board, trust};
use crate::model::{Error, Event, Gates, LaneId, Result, RunGates, Time};

/// How often a page is told that a log has grown.
const NEWS_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Running {
    lanes: Mutex<HashMap<LaneId, Entry>>,
    places: OnceLock<Semaphore>,
}

struct Entry {
    rule: Rule,
    /// None while it waits for a place.
    started_at: Option<Time>,
    log: Log,
    stop: Arc<Notify>,
}

impl Running {
    pub(super) fn progress(&self, lane: LaneId, subject: &str) -> Option<(Option<Time>, Log)> {
        guard(&self.lanes)
            .get(&lane)
            .filter(|entry| entry.rule.subject() == subject)
            .map(|entry| (entry.started_at, entry.log.clone()))
    }

    pub(super) fn rule(&self, lane: LaneId) -> Option<Rule> {
        guard(&self.lanes).get(&lane).map(|entry| entry.rule.clone())
    }

    pub fn has(&self, lane: LaneId) -> bool {
        guard(&self.lanes).contains_key(&lane)
    }
}

/// A lane's right to run gates, until this is dropped.
pub(super) struct Claim {
    hub: Hub,
    lane: LaneId,
    stop: Arc<Notify>,
}

impl Drop for Claim {
    fn drop(&mut self) {
        guard(&self.hub.gates.lanes).remove(&self.lane);
        board::announce(&self.hub, Event::WorkChanged(self.lane));
    }
}

impl Claim {
    pub fn new(hub: &Hub, lane: LaneId, first: &Rule) -> Result<Self> {
        let (mut lanes, stop) = (guard(&hub.gates.lanes), Arc::new(Notify::new()));
        if lanes.contains_key(&lane) {
            return Err(Error::GateIsRunning);
        }
        lanes.insert(lane, Entry { rule: first.clone(), started_at: None, log: Log::default(), stop: stop.clone() });
        Ok(Self { hub: hub.clone(), lane, stop })
    }

    fn show(&self, rule: &Rule, started_at: Option<Time>, log: &Log) {
        let entry = Entry { rule: rule.clone(), started_at, log: log.clone(), stop: self.stop.clone() };
        guard(&self.hub.gates.lanes).insert(self.lane, entry);
        board::announce(&self.hub, Event::WorkChanged(self.lane));
    }

    /// Shows work of AgentHub's own as if it were this rule's check, and drops it if the user stops that.
    pub async fn run_as<T>(&self, rule: &Rule, work: impl Future<Output = T>) -> Result<T> {
        self.show(rule, Some(Time::now()), &Log::default());
        tokio::select! {
            outcome = work => Ok(outcome),
            () = self.stop.notified() => Err(Error::GateStopped),
        }
    }

    /// Runs a check in `directory`, or a review. It fails only if it is stopped.
    pub async fn test(&self, work: &Work, rule: &Rule, directory: &Path) -> Result<Outcome> {
        let (hub, log) = (&self.hub, Log::default());
        self.show(rule, None, &log);
        let testing = async {
            let command = match &rule.test {
                Test::Check(command) => command,
                Test::Review(tool) => {
                    let started_at = Time::now();
                    self.show(rule, Some(started_at), &log);
                    return super::review::ask(hub, work, *tool, rule, started_at, &log).await;
                }
                Test::Approval => return Outcome { started_at: Time::now(), verdict: Ok(false), log: String::new() },
            };
            let places = hub
                .gates
                .places
                .get_or_init(|| Semaphore::new(Config::load(&hub.home).unwrap_or_default().max_checks.get().into()));
            let (_place, started_at) = (places.acquire().await, Time::now());
            self.show(rule, Some(started_at), &log);
            let verdict = async {
                let mut env = hub.environment.base().await.clone();
                add_ports(hub, &work.row, &mut env).await?;
                let command = ["/bin/sh", "-c", command].map(AsRef::as_ref).into();
                let job = Job {
                    name: "check",
                    command,
                    input: "/dev/null".as_ref(),
                    directory,
                    env: &env,
                    lane: self.lane,
                    limit: rule.timeout,
                };
                Ok(job.run(&log).await?.success())
            };
            Outcome { started_at, verdict: verdict.await, log: log.text() }
        };
        let telling = async {
            let mut told = String::new();
            loop {
                tokio::time::sleep(NEWS_INTERVAL).await;
                if std::mem::replace(&mut told, log.raw()) != told {
                    board::announce(hub, Event::WorkChanged(self.lane));
                }
            }
        };
        tokio::select! {
            outcome = testing => Ok(outcome),
            () = self.stop.notified() => Err(Error::GateStopped),
            () = telling => Err(Error::GateStopped),
        }
    }

    /// Tests the lane's own files, which are at `version`, and says whether they passed.
    async fn attempt(&self, work: &Work, rule: &Rule, version: String) -> Result<bool> {
        let outcome = self.test(work, rule, &work.workdir.top).await?;
        // If they changed meanwhile, there is no telling which of them it saw.
        let is_same = current_version(&self.hub, work).await? == version;
        let passed = is_same && outcome.verdict == Ok(true);
        record(&self.hub, self.lane, rule, if is_same { version } else { String::new() }, outcome).await?;
        Ok(passed)
    }
}

pub async fn attempt(hub: &Hub, work: &Work, rule: &Rule, version: String) -> Result<bool> {
    Claim::new(hub, work.row.id, rule)?.attempt(work, rule, version).await
}

async fn run_rules(hub: &Hub, work: Work, rules: Vec<Rule>, wait: bool) -> Result<Gates> {
    let (id, Some(first)) = (work.row.id, rules.first()) else { return list(hub, work.row.id).await };
    let claim = Claim::new(hub, id, first)?;
    let begun = gather(hub, &work, current_version(hub, &work).await?).await?;
    let running = tokio::spawn(async move {
        for rule in rules {
            if !claim.attempt(&work, &rule, current_version(&claim.hub, &work).await?).await? {
                break;
            }
        }
        Ok::<_, Error>(())
    });
    if !wait {
        return Ok(begun);
    }
    running.await.map_err(Error::internal)??;
    list(hub, id).await
}

/// Runs gates anew, whatever results they have.
pub async fn run(hub: &Hub, id: LaneId, request: RunGates) -> Result<Gates> {
    let work = Work::of(hub, id).await?;
    let mut governing = trust::governing(hub, &work.row).await?;
    governing.rules.retain(|rule| !matches!(rule.test, Test::Approval));
    let rules = named(governing.rules, &request.stage)?;
    if !governing.is_trusted && !rules.is_empty() {
        return Err(Error::NotTrusted);
    }
    run_rules(hub, work, rules, request.wait).await
}

/// Has the other tool review the lane, whatever the pipeline.
pub async fn review(hub: &Hub, id: LaneId, wait: bool) -> Result<Gates> {
    let work = Work::of(hub, id).await?;
    let rule = plain_review(&work);
    super::review::prepare(hub, &work, work.row.tool.other()).await?;
    run_rules(hub, work, vec![rule], wait).await
}

/// Ends the gate that is running in the lane, if one is. It leaves no result.
pub async fn stop(hub: &Hub, id: LaneId) {
    let mut events = board::events(hub);
    let Some(stop) = guard(&hub.gates.lanes).get(&id).map(|entry| entry.stop.clone()) else { return };
    stop.notify_one();
    while guard(&hub.gates.lanes).get(&id).is_some_and(|entry| Arc::ptr_eq(&entry.stop, &stop)) {
        let _ = events.recv().await;
    }
}
