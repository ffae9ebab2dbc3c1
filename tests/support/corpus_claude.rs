//! Claude's part of the corpus: usage repeated on each block, growing output counts, subagents and copied history.

use agenthub_app::model::Time;

use super::corpus::Writer;

const MODELS: [&str; 2] = ["claude-sonnet-4-5-20250929", "claude-opus-4-5-20251101"];
const SUBAGENT_MODEL: &str = "claude-haiku-4-5-20251001";

#[derive(Default)]
struct Thread {
    cwd: String,
    session: String,
    subagent: Option<String>,
    model: &'static str,
    cached: usize,
    last_line: Option<String>,
    lines: String,
}

pub(super) fn session(w: &mut Writer) {
    let mut thread = Thread { cwd: w.begin(), session: w.dice.uuid(), ..Thread::default() };
    loop {
        (thread.model, thread.cached) = (w.dice.pick(&MODELS), 0);
        (0..w.dice.several(4)).for_each(|_| thread.turn(w));
        let (title, id) = (w.dice.text(20), &thread.session);
        let title = format!(r#"{{"type":"ai-title","aiTitle":"{title}","sessionId":"{id}"}}"#);
        w.save(&thread.path(), &format!("{}{title}\n", thread.lines));
        if !w.dice.chance(0.12) {
            break;
        }
        // It goes on under a new id, with a copy of all that was said.
        let id = w.dice.uuid();
        (thread.lines, thread.session) = (thread.lines.replace(&thread.session, &id), id);
        w.after(86_400);
    }
}

impl Thread {
    fn path(&self) -> String {
        let below = self.subagent.as_ref().map(|id| format!("/subagents/agent-{id}")).unwrap_or_default();
        format!(".claude/projects/{}/{}{below}.jsonl", self.cwd.replace('/', "-"), self.session)
    }

    fn add(&mut self, w: &Writer, kind: &str, at: Time, fields: &str) {
        let (Self { cwd, session, .. }, uuid) = (&*self, w.dice.uuid());
        let parent = self.last_line.as_ref().map_or("null".into(), |id| format!("\"{id}\""));
        let side = self.subagent.as_ref().map_or("false".into(), |id| format!(r#"true,"agentId":"{id}""#));
        let head = format!(r#"{{"parentUuid":{parent},"isSidechain":{side},"#);
        let own = format!(r#","type":"{kind}","uuid":"{uuid}","timestamp":"{at}","userType":"external","cwd":"{cwd}""#);
        let tail = format!(r#","sessionId":"{session}","version":"2.1.358","gitBranch":"main"}}"#);
        self.lines.extend([&head, fields, &own, &tail, "\n"]);
        self.last_line = Some(uuid);
    }

    fn turn(&mut self, w: &mut Writer) {
        let at = w.after(600);
        self.add(w, "user", at, &format!(r#""message":{{"role":"user","content":"{}"}}"#, w.dice.text(100)));
        for _ in 0..w.dice.several(5) {
            let (call, delegates) =
                (format!("toolu_{}", w.dice.hex(24)), self.subagent.is_none() && w.dice.chance(0.03));
            let ((name, key), input) =
                (if delegates { ("Agent", "prompt") } else { ("Bash", "command") }, w.dice.text(60));
            let block = format!(r#"{{"type":"tool_use","id":"{call}","name":"{name}","input":{{"{key}":"{input}"}}}}"#);
            self.respond(w, block, "tool_use");
            if delegates {
                let (cwd, session, subagent) = (self.cwd.clone(), self.session.clone(), Some(w.dice.hex(17)));
                let mut child = Self { cwd, session, subagent, model: SUBAGENT_MODEL, ..Self::default() };
                child.turn(w);
                w.save(&child.path(), &child.lines);
            }
            let (at, output) = (w.after(10), w.dice.tool_output());
            let result = format!(r#"{{"tool_use_id":"{call}","type":"tool_result","content":"{output}"}}"#);
            let again = format!(r#""toolUseResult":{{"stdout":"{output}","stderr":""}}"#);
            self.add(w, "user", at, &format!(r#""message":{{"role":"user","content":[{result}]}},{again}"#));
        }
        self.respond(w, text_block(w.dice.text(500)), "end_turn");
    }

    fn respond(&mut self, w: &mut Writer, last_block: String, stop: &str) {
        let (at, dice, model) = (w.after(25), &w.dice, self.model);
        let thought =
            || format!(r#"{{"type":"thinking","thinking":"{}","signature":"{}"}}"#, dice.text(400), dice.hex(300));
        let earlier = [dice.chance(0.5).then(thought), dice.chance(0.5).then(|| text_block(dice.text(150)))];
        let (input, output, read) = (dice.within(1, 12), dice.within(30, 1500), self.cached);
        let written = if read == 0 { 18_000 } else { dice.within(200, 4000) };
        self.cached = if read < 160_000 { read + written } else { 0 };
        let (short, long) = if self.subagent.is_some() { (written, 0) } else { (0, written) };
        let usage = format!(
            r#""input_tokens":{input},"cache_creation_input_tokens":{written},"cache_read_input_tokens":{read}"#
        );
        let tiers = format!(r#"{{"ephemeral_1h_input_tokens":{long},"ephemeral_5m_input_tokens":{short}}}"#);
        let usage = format!(r#"{usage},"service_tier":"standard","cache_creation":{tiers},"speed":"standard""#);
        let (id, request, is_streamed) = (dice.hex(24), dice.hex(24), dice.chance(0.3));
        let head = format!(r#""id":"msg_{id}","type":"message","role":"assistant","model":"{model}""#);
        for (block, is_partial) in
            earlier.into_iter().flatten().map(|block| (block, is_streamed)).chain([(last_block, false)])
        {
            let (stop, output) = if is_partial { ("null".into(), 1) } else { (format!("\"{stop}\""), output) };
            let end = format!(r#""stop_reason":{stop},"usage":{{{usage},"output_tokens":{output}}}"#);
            let fields = format!(r#""message":{{{head},"content":[{block}],{end}}},"requestId":"req_{request}""#);
            self.add(w, "assistant", at, &fields);
        }
        w.bill("claude", model, at, [input, output, read, written]);
    }
}

fn text_block(text: &str) -> String {
    format!(r#"{{"type":"text","text":"{text}"}}"#)
}
