//! French and Russian keyboards. Keys are sent by keycode, so that the layout decides what they type.

use std::path::{Path, PathBuf};

use crate::desktop::{Desktop, Window, wait_for};
use crate::level_editor::{EDITOR, read};

const CYAN: [u8; 3] = [0, 255, 255];

/// X keycodes, by what a US keyboard has there.
const FOUR: u8 = 13;
const Q: u8 = 24;
const W: u8 = 25;
const OPEN_BRACKET: u8 = 34;
const CLOSE_BRACKET: u8 = 35;
const A: u8 = 38;
const S: u8 = 39;
const Z: u8 = 52;
const C: u8 = 54;
const V: u8 = 55;

struct Typist {
    desktop: Desktop,
    window: Window,
    level: PathBuf,
}

impl Typist {
    /// A cart with a load, in an editor where 4 duplicates.
    fn start(layout: &str) -> Self {
        let mut desktop = Desktop::start();
        assert!(desktop.command("setxkbmap").arg(layout).status().unwrap().success());
        let project = desktop.project();
        fixtures::write(project.parent().unwrap(), ".config/quintet/keys.txt", "duplicate = 4\n");
        fixtures::write_asset(&project, "kit/cyan.gltf", 50, "Model", fixtures::square([0.0, 1.0, 1.0]).to_string());
        let records = [
            (1, r#"name: "Cart", Transform: (scale: (5, 5, 5)), Mesh: (model: "@50")"#),
            (2, r#"name: "Load", parent: "@1""#),
        ];
        let level = fixtures::write(&project, "levels/yard.level.ron", fixtures::level(&records));
        let window = desktop.open(EDITOR, &level);
        desktop.click(desktop.patch(CYAN));
        desktop.rest(&window);
        Self { desktop, window, level }
    }

    fn press(&self, keys: &str) {
        self.desktop.xdo(&format!("key {keys}"));
        self.desktop.rest(&self.window);
    }

    /// Saves what has changed, and gives the entities' names.
    fn save(&self) -> String {
        self.desktop.wait_until_dirty(&self.window, true);
        self.press(&format!("ctrl+{S}"));
        self.desktop.wait_until_dirty(&self.window, false);
        names(&self.level)
    }

    /// The key in the place of a US A flies left, so that the cart moves right.
    fn fly_left(&self) {
        let before = self.desktop.patch(CYAN);
        self.desktop.xdo(&format!("mousedown 3 sleep 0.5 key {A} sleep 0.5 mouseup 3"));
        wait_for("the flight", || (self.desktop.patch(CYAN).x > before.x + 2).then_some(()));
    }
}

fn names(level: &Path) -> String {
    let level = read(level);
    let mut names: Vec<_> = level.records().map(|(_, record)| &record.name()[..4]).collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn on_azerty_letters_go_by_label_and_digits_brackets_and_flying_by_place() {
    let typist = Typist::start("fr");
    typist.fly_left();
    typist.press(&format!("{CLOSE_BRACKET} {FOUR} shift+{FOUR}"));
    assert_eq!(typist.save(), "Cart Load Load Load");

    // That bracket is a dead key here. The key marked Z must still undo after it, and not close as Ctrl+W does.
    typist.press(&OPEN_BRACKET.to_string());
    typist.press(&format!("ctrl+{W}"));
    assert_eq!(typist.save(), "Cart Load Load");

    typist.press(&format!("ctrl+{Q} Delete"));
    assert_eq!(typist.save(), "");
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn on_cyrillic_keys_go_by_place() {
    let typist = Typist::start("ru");
    typist.fly_left();
    typist.press(&format!("{CLOSE_BRACKET} {FOUR} shift+{FOUR}"));
    assert_eq!(typist.save(), "Cart Load Load");

    typist.press(&format!("{OPEN_BRACKET} ctrl+{C}"));
    typist.press(&format!("ctrl+{V}"));
    assert_eq!(typist.save(), "Cart Cart Load Load Load Load");

    typist.press(&format!("ctrl+{Z}"));
    assert_eq!(typist.save(), "Cart Load Load");

    let before = std::fs::read(&typist.level).unwrap();
    typist.press(&format!("ctrl+{A} {Q}"));
    typist.save();
    assert_ne!(std::fs::read(&typist.level).unwrap(), before, "Q turns the selection");
}
