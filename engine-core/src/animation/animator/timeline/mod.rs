//! What the clips' timelines give as they play: curves, and events that last.

pub mod curves;
pub mod reading;
pub mod spans;
