//! Times, which are stored as seconds and can also be typed and shown as frames.

use egui::{Context, Id};

use super::arithmetic::Unit;

fn key() -> Id {
    Id::new("frame rate")
}

/// Frames a second, from the project's settings.
pub fn frame_rate(ctx: &Context) -> f32 {
    ctx.data(|data| data.get_temp(key())).unwrap_or(30.0)
}

pub(crate) fn set_frame_rate(ctx: &Context, rate: f32) {
    ctx.data_mut(|data| data.insert_temp(key(), rate));
}

/// The time of the nearest frame.
pub fn snap_to_frame(ctx: &Context, seconds: f32) -> f32 {
    let rate = frame_rate(ctx);
    (seconds * rate).round() / rate
}

/// Such as "0.25 s, 7.5 f".
pub fn time_text(ctx: &Context, seconds: f32) -> String {
    let frames = (seconds * frame_rate(ctx) * 10.0).round() / 10.0;
    format!("{seconds:.2} s, {frames} f")
}

/// What can follow a number in a field whose 1 stands for `seconds`.
pub(super) fn units(ctx: &Context, seconds: f64) -> Vec<Unit> {
    let frames = seconds * f64::from(frame_rate(ctx));
    vec![("ms", seconds * 1000.0), ("s", seconds), ("f", frames)]
}

pub(super) fn tooltip(ctx: &Context, seconds: f32) -> String {
    format!("{} at {} frames a second\nType a time as 0.25s, 250ms or 8f", time_text(ctx, seconds), frame_rate(ctx))
}
