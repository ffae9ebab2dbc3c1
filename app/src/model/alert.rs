//! Notifications: what they are about, and where a browser wants them pushed.

use serde::{Deserialize, Serialize};

use super::{LaneId, named};

named! {
    AlertKind {
        NeedsYou = "needs_you",
        Finished = "finished",
        Failed = "failed",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    pub lane_id: LaneId,
    pub kind: AlertKind,
}

/// As a browser's `PushSubscription.toJSON()` gives it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Subscription {
    pub endpoint: String,
    pub keys: SubscriptionKeys,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct SubscriptionKeys {
    pub p256dh: String,
    pub auth: String,
}
