//! Each lane's own block of ports.

use std::net::{Ipv4Addr, TcpListener};

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, QuerySelect, Set};

use crate::hub::db::lane::{self, State};
use crate::hub::environment::Variables;
use crate::hub::{Hub, board};
use crate::model::Result;

const PORTS_EACH: u16 = 10;
/// Below those that Linux and macOS hand out by themselves.
const PORTS: std::ops::Range<u16> = 21_000..32_000;

/// Gives the lane its block of ports, unless it has one, and names the first in its environment. With none left,
/// it goes without.
pub async fn add_ports(hub: &Hub, row: &lane::Model, env: &mut Variables) -> Result<()> {
    let _ports = hub.named_locks.hold("ports".into()).await;
    let port = match lane::active(&hub.db, row.id).await?.port {
        Some(port) => port,
        None => {
            let others = lane::Entity::find().filter(lane::Column::State.ne(State::Removed));
            let taken: Vec<Option<u16>> =
                others.select_only().column(lane::Column::Port).into_tuple().all(&hub.db).await?;
            let is_free = |first: &u16| {
                !taken.contains(&Some(*first))
                    && (*first..first + PORTS_EACH).all(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
            };
            let Some(port) = PORTS.step_by(PORTS_EACH.into()).find(is_free) else { return Ok(()) };
            lane::ActiveModel { port: Set(Some(port)), ..lane::change(row.id) }.update(&hub.db).await?;
            board::publish(hub, row.id).await?;
            port
        }
    };
    env.extend(["PORT", "AGENTHUB_PORT"].map(|name| (name.into(), port.to_string())));
    Ok(())
}
