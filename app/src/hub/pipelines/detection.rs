//! The decision: from what an agent is seen to do to a stage of its pipeline.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Planning,
    Editing,
    Testing,
    Committing,
}

/// Words that only lead up to the program that matters.
const LEAD_INS: &[&str] = &[
    "bash", "bundle", "bunx", "do", "env", "exec", "npx", "pipenv", "poetry", "python", "python3", "run", "sh", "then",
    "time", "timeout", "uv", "uvx",
];
const TEST_RUNNERS: &[&str] =
    &["bats", "ctest", "jest", "mocha", "nox", "phpunit", "pytest", "rspec", "test.sh", "tox", "unittest", "vitest"];
/// Programs that run tests when told to, as in `cargo test` or `npm run test:unit`.
const TASK_RUNNERS: &[&str] = &[
    "bazel",
    "bun",
    "cargo",
    "dart",
    "deno",
    "dotnet",
    "flutter",
    "go",
    "gradle",
    "gradlew",
    "just",
    "make",
    "manage.py",
    "mix",
    "mvn",
    "mvnw",
    "npm",
    "playwright",
    "pnpm",
    "rails",
    "rake",
    "sbt",
    "swift",
    "yarn",
    "zig",
];

impl Work {
    /// What the last telling command of a shell script does.
    pub fn of_command(script: &str) -> Option<Self> {
        let mut quote = None;
        let is_code = |c: &char| {
            quote = match quote {
                Some(open) => Some(open).filter(|open| open != c),
                None => Some(*c).filter(|c| matches!(c, '"' | '\'')),
            };
            quote.is_none()
        };
        // A here-document and a quoted string are text, whatever they say.
        let code: String = script.split("<<").next()?.chars().filter(is_code).collect();
        code.rsplit([';', '&', '|', '(', ')', '\n']).find_map(Self::of_simple_command)
    }

    fn of_simple_command(command: &str) -> Option<Self> {
        let is_lead_in = |word: &&str| {
            LEAD_INS.contains(word) || word.contains('=') || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        };
        let mut words = command.split_whitespace().skip_while(is_lead_in);
        let path = words.next()?;
        let (program, arguments): (_, Vec<_>) = (path.rsplit('/').next()?, words.collect());
        // A subcommand comes first, but for flags and the values of git's `-C` and `-c`.
        let is_value =
            |index: usize| index > 0 && matches!(arguments[index - 1], "-C" | "-c" | "--filter" | "--prefix");
        let subcommand = (arguments.iter().enumerate())
            .find(|(index, word)| !word.starts_with(['-', '+']) && !is_value(*index) && !["run", "exec"].contains(word))
            .map(|(_, word)| word.split([':', '-']).next().unwrap_or(word));
        match (program, subcommand) {
            ("git", Some("commit" | "push")) => Some(Self::Committing),
            ("apply_patch", _) => Some(Self::Editing),
            ("test", _) if path.contains('/') => Some(Self::Testing),
            (_, Some(task)) if TASK_RUNNERS.contains(&program) => {
                (["test", "tests", "nextest"].contains(&task) || TEST_RUNNERS.contains(&task)).then_some(Self::Testing)
            }
            _ => TEST_RUNNERS.contains(&program).then_some(Self::Testing),
        }
    }

    fn stage_names(self) -> &'static [&'static str] {
        match self {
            Self::Planning => &["plan", "planning", "design"],
            Self::Editing => &["implement", "fix", "build", "code", "develop", "write"],
            Self::Testing => &["test", "tests", "testing", "verify", "check"],
            Self::Committing => &["ship", "commit", "land", "release"],
        }
    }
}

/// The stage that this work shows the lane to be in. It is never one before the last that was declared.
pub fn stage_for<'a>(
    work: Work,
    stages: &'a [String],
    current: Option<&str>,
    declared: Option<&str>,
) -> Option<&'a str> {
    let among =
        |names: &[&str]| stages.iter().position(|stage| names.iter().any(|name| name.eq_ignore_ascii_case(stage)));
    let (current, declared) = (among(current.as_slice()), among(declared.as_slice()));
    let found = match work {
        // Until something is edited, running tests is how a bug is reproduced.
        Work::Testing => among(&["reproduce"]).filter(|at| current <= Some(*at)).or_else(|| among(work.stage_names())),
        // Agents tick their plans off all through the work.
        Work::Planning => among(work.stage_names()).filter(|at| current <= Some(*at)),
        _ => among(work.stage_names()),
    };
    found.filter(|at| declared <= Some(*at)).map(|at| stages[at].as_str())
}

#[cfg(test)]
mod tests {
    use super::Work::*;
    use super::*;
    use crate::model::Pipeline;

    #[test]
    fn a_command_counts_for_what_it_runs_and_not_for_what_it_mentions() {
        for (command, work) in [
            ("cargo +nightly test --locked 2>&1 | tail", Some(Testing)),
            ("cd web && CI=1 npm run test:unit", Some(Testing)),
            ("timeout 60 python3 -m pytest -x", Some(Testing)),
            ("pnpm --filter api exec vitest", Some(Testing)),
            ("./scripts/test", Some(Testing)),
            ("npm test && git -C web commit -m 'Test it; npm test'", Some(Committing)),
            ("git commit -F - <<EOF\nnpm test\nEOF", Some(Committing)),
            ("test -f x && cat tests/test.rs", None),
            ("echo \"done; git commit\"", None),
            ("npm install jest", None),
            ("git log --grep commit", None),
        ] {
            assert_eq!(Work::of_command(command), work, "{command}");
        }
    }

    #[test]
    fn detection_moves_either_way_but_never_behind_a_declaration() {
        let pipelines = Pipeline::built_in();
        for (pipeline, work, current, declared, expected) in [
            (0, Planning, None, None, Some("plan")),
            (0, Planning, Some("implement"), None, None),
            (0, Editing, Some("test"), Some("plan"), Some("implement")),
            (0, Editing, Some("review"), Some("review"), None),
            (0, Committing, Some("review"), Some("review"), Some("ship")),
            (1, Testing, None, None, Some("reproduce")),
            (1, Testing, Some("fix"), None, Some("test")),
            (1, Planning, None, None, None),
        ] {
            assert_eq!(stage_for(work, &pipelines[pipeline].stages, current, declared), expected);
        }
    }
}
