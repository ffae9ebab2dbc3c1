//! Codex's part of the corpus: repeated running totals, changes of model, forks, and subagents that copy their parent.

use agenthub_app::model::Time;

use super::corpus::Writer;

const MODELS: [&str; 3] = ["gpt-5-codex", "gpt-5.1-codex", "gpt-5"];

/// The whole input, its cache reads and writes, the whole output, and its reasoning.
type Counts = [usize; 5];

#[derive(Default)]
struct Thread {
    cwd: String,
    id: String,
    path: String,
    model: &'static str,
    first_ordinal: usize,
    cached: usize,
    total: Counts,
    last: Option<Counts>,
    /// Each one's time, type and payload, less the braces.
    records: Vec<(Time, &'static str, String)>,
}

pub(super) fn session(w: &mut Writer) {
    let cwd = w.begin();
    let mut parent = Thread::new(w, &cwd, None, r#""source":"cli""#);
    (0..w.dice.several(4)).for_each(|_| parent.turn(w, 600));
    parent.save(w);
    let (id, end) = (&parent.id, parent.records.len());
    let mut child = if w.dice.chance(0.1) {
        let meta = format!(r#""source":"cli","forked_from_id":"{id}","forked_from_ordinal_exclusive":{end}"#);
        Thread { first_ordinal: end, total: parent.total, cached: parent.cached, ..Thread::new(w, &cwd, None, &meta) }
    } else if w.dice.chance(0.1) {
        parent.records.retain(|(_, kind, payload)| *kind != "token_usage_record" && !payload.starts_with(TOKEN_COUNT));
        let source = format!(r#""source":{{"subagent":{{"thread_spawn":{{"parent_thread_id":"{id}","depth":1}}}}}}"#);
        let start = parent.records.len() + 1;
        let meta = format!(r#"{source},"forked_from_id":"{id}","subagent_history_start_ordinal":{start}"#);
        let mut child = Thread::new(w, &cwd, Some(id), &meta);
        child.records.extend(parent.records.into_iter().map(|(_, kind, payload)| (w.after(0), kind, payload)));
        child
    } else {
        return;
    };
    child.turn(w, 0);
    child.save(w);
}

const TOKEN_COUNT: &str = r#""type":"token_count""#;

impl Thread {
    fn new(w: &mut Writer, cwd: &str, root: Option<&str>, meta: &str) -> Self {
        let (at, id) = (w.after(0), w.dice.uuid());
        let (root, stamp, instructions) = (root.unwrap_or(&id), at.to_string(), w.dice.passage(12_000.0));
        let (day, time) = (stamp[..10].replace('-', "/"), stamp[..19].replace(':', "-"));
        let own = format!(r#""session_id":"{root}","id":"{id}",{meta},"timestamp":"{at}","cwd":"{cwd}""#);
        let program = r#""originator":"codex-tui","cli_version":"0.177.4""#;
        let records =
            vec![(at, "session_meta", format!(r#"{own},{program},"base_instructions":{{"text":"{instructions}"}}"#))];
        let path = format!(".codex/sessions/{day}/rollout-{time}-{id}.jsonl");
        Self { cwd: cwd.into(), id, path, model: w.dice.pick(&MODELS), records, ..Self::default() }
    }

    fn save(&self, w: &mut Writer) {
        let line = |((at, kind, payload), ordinal): (&(Time, &str, String), usize)| {
            format!("{{\"timestamp\":\"{at}\",\"ordinal\":{ordinal},\"type\":\"{kind}\",\"payload\":{{{payload}}}}}\n")
        };
        w.save(&self.path, &self.records.iter().zip(self.first_ordinal..).map(line).collect::<String>());
    }

    fn turn(&mut self, w: &mut Writer, pause: usize) {
        if w.dice.chance(0.1) {
            self.model = w.dice.pick(&MODELS);
        }
        let (at, turn) = (w.after(pause), format!(r#""turn_id":"{}""#, w.dice.uuid()));
        self.records.extend([
            (at, "event_msg", format!(r#""type":"task_started",{turn},"model_context_window":258400"#)),
            (at, "turn_context", format!(r#"{turn},"cwd":"{}","model":"{}""#, self.cwd, self.model)),
            (at, "response_item", message("user", "input_text", w.dice.text(100))),
        ]);
        for _ in 0..w.dice.several(5) {
            let call = format!(r#""call_id":"call_{}""#, w.dice.hex(24));
            let arguments = serde_json::json!(format!(r#"{{"cmd": "{}"}}"#, w.dice.text(60)));
            self.respond(w, format!(r#""type":"function_call","name":"exec_command","arguments":{arguments},{call}"#));
            let result = format!(r#""type":"function_call_output",{call},"output":"{}""#, w.dice.tool_output());
            self.records.push((w.after(0), "response_item", result));
        }
        self.respond(w, message("assistant", "output_text", w.dice.text(500)));
        self.records.push((w.after(0), "event_msg", format!(r#""type":"task_complete",{turn}"#)));
    }

    fn respond(&mut self, w: &mut Writer, item: String) {
        // News of the limits repeats the last counts.
        if w.dice.chance(0.3) {
            let at = w.after(0);
            self.count(w, at);
        }
        let (at, dice, model) = (w.after(25), &w.dice, self.model);
        let reasoning = format!(r#""type":"reasoning","summary":[],"encrypted_content":"{}""#, dice.hex(1200));
        self.records.extend([(at, "response_item", reasoning), (at, "response_item", item)]);
        let (fresh, read, written, thought) =
            (dice.within(200, 4000), self.cached, dice.within(0, 500), dice.within(0, 768));
        let (input, output) = (fresh + read + written, thought + dice.within(30, 700));
        let last = [input, read, written, output, thought];
        self.cached = if input < 220_000 { input } else { 0 };
        (self.last, self.total) = (Some(last), std::array::from_fn(|kind| self.total[kind] + last[kind]));
        if !w.corpus.is_old {
            let ids = format!(r#""thread_id":"{}","response_id":"resp_{}""#, self.id, dice.hex(32));
            let usage = format!(r#""usage":{},"thread_token_usage":{}"#, spelled(last), spelled(self.total));
            self.records.push((at, "token_usage_record", format!(r#"{ids},"model":"{model}",{usage}"#)));
        }
        self.count(w, at);
        w.bill("codex", model, at, [fresh, output, read, written]);
    }

    fn count(&mut self, w: &Writer, at: Time) {
        let info = self.last.map_or("null".into(), |last| {
            format!(r#"{{"total_token_usage":{},"last_token_usage":{}}}"#, spelled(self.total), spelled(last))
        });
        let limits = format!(r#"{{"primary":{{"used_percent":{},"window_minutes":300}}}}"#, w.dice.within(0, 99));
        self.records.push((at, "event_msg", format!(r#"{TOKEN_COUNT},"info":{info},"rate_limits":{limits}"#)));
    }
}

fn message(role: &str, kind: &str, text: &str) -> String {
    format!(r#""type":"message","role":"{role}","content":[{{"type":"{kind}","text":"{text}"}}]"#)
}

fn spelled([input, read, written, output, thought]: Counts) -> String {
    let prompt = format!(r#""input_tokens":{input},"cached_input_tokens":{read},"cache_write_input_tokens":{written}"#);
    let answer = format!(r#""output_tokens":{output},"reasoning_output_tokens":{thought}"#);
    format!(r#"{{{prompt},{answer},"total_tokens":{}}}"#, input + output)
}
