//! The views that the server draws for a page. A dialog's name is also its word in the address.

use super::named;

named! {
    Drawn {
        Changes = "changes",
        Checkpoints = "checkpoints",
        Setup = "setup",
        Comment = "comment",
        Land = "land",
        Restore = "restore",
        Gates = "gates",
        HandOff = "handoff",
        Later = "later",
        NewRace = "race",
        Comparison = "comparison",
    }
}
