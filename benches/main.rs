//! The benchmark of the release build. It prints Markdown tables; arguments choose its sections.
#![allow(clippy::unwrap_used, reason = "a benchmark that can't go on should stop")]

mod busy_lanes;
mod changes;
mod console;
mod gates;
mod history;
mod idle_lanes;
mod interfaces;
mod landing;
mod lanes;
mod measure;
mod page;
mod server;
mod soak;
mod status;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/support/mod.rs"]
mod support;
mod usage;
mod viewer;

fn main() {
    let sections: &[(&str, fn())] = &[
        ("console", console::run),
        ("server", server::run),
        ("lanes", lanes::run),
        ("interfaces", interfaces::run),
        ("changes", changes::run),
        ("landing", landing::run),
        ("gates", gates::run),
        ("status", status::run),
        ("usage", usage::run),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for &(name, run) in sections {
        if chosen.is_empty() || chosen.iter().any(|one| one == name) {
            println!("\n## {name}\n");
            run();
        }
    }
    // It takes ten minutes, and so has to be named.
    if chosen.iter().any(|one| one == "soak") {
        println!("\n## soak\n");
        soak::run();
    }
}
