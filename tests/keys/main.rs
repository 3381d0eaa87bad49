//! In all five editors: what a key acts on, that nothing typed is dropped, and what Problems lists.

mod animation;
mod font;
mod level;
mod panels;
mod problems;
mod rebinding;

use std::path::Path;

use egui::{Event, Key};
use engine_core::document::RecordId;
use shell::keys::CTRL;
use shell::testing::{Driver, Sandbox, chord, keystrokes};

fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// The events of running a command through the palette.
fn command(label: &str) -> Vec<Event> {
    [chord(CTRL, Key::P), keystrokes(label), keystrokes("\n")].concat()
}

fn start<E: shell::Editor>(sandbox: &Sandbox, path: &Path) -> Driver<E> {
    let mut window = Driver::<E>::start(sandbox, None);
    window.workspace().services.renderer.quality = viewport::Quality::Low;
    window.workspace().open(path.to_owned());
    window.settle();
    window
}
