//! Sign-in links as QR codes, for a phone's camera.

use qrcode::QrCode;
use qrcode::render::{svg, unicode};

use crate::model::{Error, Result};

pub fn svg(url: &str) -> Result<String> {
    Ok(QrCode::new(url).map_err(Error::internal)?.render::<svg::Color>().build())
}

/// Black on white whatever the terminal's own colours are: some cameras can't read a negative.
pub fn for_terminal(url: &str) -> Result<String> {
    let blocks = QrCode::new(url).map_err(Error::internal)?.render::<unicode::Dense1x2>().build();
    Ok(blocks.lines().map(|line| format!("\x1b[30;107m{line}\x1b[0m\n")).collect())
}
