//! Gates, reviews, autopilot, races and hand-offs.

mod autopilot;
mod checks;
mod commands;
mod dropped;
mod handoff;
mod landing;
mod later;
mod merged_result;
mod race;
mod restarts;
mod review;
mod settings;
mod shop;
