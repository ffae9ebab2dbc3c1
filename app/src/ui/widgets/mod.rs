//! Small parts that know nothing of the page they are on.

mod combo;
mod dialog;
mod fields;
mod loaded;
mod marks;

pub use self::combo::Combo;
pub use self::dialog::{Dialog, Menu, Submit};
pub use self::fields::*;
pub use self::loaded::{answered, loaded};
pub use self::marks::{Counts, LocalTime, StatusMark, ToolBadge};
