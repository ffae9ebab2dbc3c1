//! Tests of the real binary, with real tmux, git and SQLite. Only the agent CLIs are stubs.
#![allow(clippy::unwrap_used)]

mod access {
    mod browsers;
    mod guard;
    mod limits;
    mod rotation;
    mod secrets;
    mod text;
}
mod changes {
    mod checkpoints;
    mod commands;
    mod comments;
    mod files;
    mod forecast;
    mod modes;
    mod moved_comments;
    mod pull_requests;
    mod setup;
    mod worktrees;
}
mod cli {
    mod lanes;
    mod machine;
    mod mcp;
}
mod console;
mod events;
mod gates;
mod faults {
    mod databases;
    mod full_disk;
    mod kills;
    mod missing;
    mod strays;
}
mod git_safety {
    mod children;
    mod concurrent;
    mod conflicts;
    mod corners;
    mod forecast;
    mod hooks;
    mod kills;
    mod landing;
    mod leftovers;
    mod looking;
    mod own_work;
    mod permissions;
    mod plan;
    mod real_tools;
    mod restores;
    mod saved;
    mod stored_conflicts;
    mod undo;
    mod upgraded;
    mod working_hooks;
}
mod lanes {
    mod adopted;
    mod creating;
    mod reftables;
    mod subdirectories;
    mod worktrees;
}
mod launching {
    mod arguments;
    mod config;
    mod environment;
    mod open_files;
}
mod locales;
mod overview;
mod pages;
mod properties {
    mod diffs;
    mod settings;
    mod signals;
    mod transcripts;
}
mod removal {
    mod checks;
    mod commits;
    mod trash;
}
mod requests;
mod runs {
    mod lifecycle;
    mod restarts;
    mod sessions;
}
mod saved_files;
mod sessions {
    mod conversation;
    mod list;
    mod search;
}
mod stages {
    mod detection;
    mod dropped;
    mod pipelines;
    mod visits;
}
mod steering {
    mod alerts;
    mod answers;
    mod images;
    mod messages;
    mod races;
    mod status;
}
mod stored_data;
mod support;
mod upgrade;
mod usage {
    mod files;
    mod lanes;
    mod limits;
    mod lines;
    mod live;
    mod prices;
    mod reports;
    mod totals;
}
