use std::path::Path;

use authoring::project::DEMO_LEVEL;

use crate::desktop::{Desktop, Window, wait_for};

const PLAYER: &str = env!("CARGO_BIN_EXE_quintet-play");

/// A running player, and the file that its reports go to.
struct Playing {
    window: Window,
    output: std::path::PathBuf,
}

impl Playing {
    fn start(desktop: &mut Desktop, level: &Path, arguments: &[&str]) -> Self {
        let output = desktop.project().with_file_name("output");
        let file = std::fs::File::create(&output).unwrap();
        let window = desktop.show(desktop.command(PLAYER).arg(level).args(arguments).stdout(file), level);
        desktop.focus(&window);
        Self { window, output }
    }

    /// Each position and rotation that has been reported of an entity.
    fn reports(&self, name: &str) -> Vec<[f32; 6]> {
        let text = std::fs::read_to_string(&self.output).unwrap();
        let numbers =
            |line: &str| line.split(['[', ']', ',']).filter_map(|it| it.trim().parse().ok()).collect::<Vec<_>>();
        let own = text.lines().filter_map(|line| line.strip_prefix(name)?.strip_suffix(']'));
        own.filter_map(|line| numbers(line).try_into().ok()).collect()
    }

    /// Looks at every report, so that a moment cannot be missed.
    #[track_caller]
    fn wait_until(&self, what: &str, name: &str, holds: impl Fn(&[f32; 6]) -> bool) {
        wait_for(what, || self.reports(name).into_iter().find(&holds));
    }

    #[track_caller]
    fn wait_for_title(&self, desktop: &Desktop, words: &str) {
        wait_for(words, || desktop.title(&self.window).contains(words).then_some(()));
    }
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn keys_walk_the_hero_to_the_gate_which_opens() {
    let mut desktop = Desktop::start();
    let demo = desktop.project().with_file_name("demo");
    authoring::project::create_demo(&demo).unwrap();
    let arguments = ["--report=Hero", "--report=Left leaf", "--quality=low"];
    let game = Playing::start(&mut desktop, &demo.join(DEMO_LEVEL), &arguments);
    game.wait_until("the first step", "Hero", |it| it[2] > 13.0);
    desktop.xdo("key space");
    game.wait_until("the jump", "Hero", |it| it[1] > 1.3);
    assert!(game.reports("Left leaf").iter().all(|it| it[4] == 0.0));

    // The keycode of a US W, which is marked Z there.
    assert!(desktop.command("setxkbmap").arg("fr").status().unwrap().success());
    desktop.xdo("keydown 25");
    game.wait_until("the hero to pass the gate", "Hero", |it| it[2] < 9.5);
    desktop.xdo("keyup 25");
    game.wait_until("the gate to open", "Left leaf", |it| it[4] == 90.0);
    assert!(desktop.command("setxkbmap").arg("us").status().unwrap().success());
    desktop.quit(&game.window);
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn the_pointer_is_captured_and_freed_focus_releases_keys_and_saves_show() {
    let mut desktop = Desktop::start();
    let project = desktop.project();
    let script = r#"fn update(seconds) {
        this.entity.position = vec3(axis("forward"), 0, if released("W") { 1 } else { this.entity.position.z });
        this.entity.rotation.y += axis("turn");
    }"#;
    fixtures::write_asset(&project, "hero.rhai", 60, "Script", script);
    let paint = |color| {
        let material = fixtures::material(&format!("unlit: true, base_color: ({color}, 1)"));
        fixtures::write_asset(&project, "paint.material.ron", 50, "Material", material)
    };
    paint("0, 1, 1");
    let records = [
        (1, r#"name: "Hero", Script: (script: "@60")"#),
        (2, r#"Transform: (position: (0, 0, -3)), Mesh: (materials: ["@50"])"#),
        (3, "Camera: ()"),
    ];
    let level = fixtures::write_asset(&project, "a.level.ron", 70, "Level", fixtures::level(&records));
    let game = Playing::start(&mut desktop, &level, &["--report=Hero"]);
    desktop.click(desktop.patch([0, 255, 255]));
    game.wait_for_title(&desktop, "Esc frees");
    desktop.xdo("mousemove_relative 200 0");
    game.wait_until("the turn", "Hero", |it| it[4] >= 10.0);
    desktop.xdo("key Escape");
    game.wait_for_title(&desktop, "click to look");

    paint("1, 0, 1");
    desktop.patch([255, 0, 255]);
    // The keycode of a US W, which is marked Z there.
    assert!(desktop.command("setxkbmap").arg("fr").status().unwrap().success());
    desktop.xdo("keydown 25");
    game.wait_until("the key", "Hero", |it| it[0] == 1.0);
    desktop.xdo(&format!("windowminimize {}", game.window.id));
    game.wait_until("the key to be let go", "Hero", |it| it[0] == 0.0 && it[2] == 1.0);
    desktop.xdo("keyup 25");

    fixtures::write(&project, "hero.rhai", "\nfn start() { throw \"no more\"; }");
    game.wait_for_title(&desktop, "hero.rhai:2: no more");
    fixtures::write(&project, "hero.rhai", script);
    game.wait_for_title(&desktop, "click to look");
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn f5_saves_the_level_and_plays_it() {
    let mut desktop = Desktop::start();
    let records = [(1, r#"name: "Crate", Mesh: ()"#)];
    let level = fixtures::write_asset(&desktop.project(), "a.level.ron", 70, "Level", fixtures::level(&records));
    let editor = desktop.open(crate::level_editor::EDITOR, &level);
    desktop.xdo("key ctrl+a ctrl+d");
    desktop.wait_until_dirty(&editor, true);
    desktop.xdo("key F5");
    let find =
        || desktop.xdo("search --onlyvisible --name a.level.ron.-.Quintet.Player").lines().next().map(str::to_owned);
    let player = wait_for("the player", find);
    assert_eq!(crate::level_editor::read(&level).len(), 2);
    assert_ne!(desktop.xdo(&format!("getwindowpid {player}")), editor.process.to_string());
    desktop.xdo(&format!("windowactivate --sync {player} key ctrl+q"));
    wait_for("the player to close", || find().is_none().then_some(()));
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn keys_walk_and_fly_the_walker_in_a_level_with_no_player() {
    let mut desktop = Desktop::start();
    let records = [(1, "Transform: (position: (0, -1, 0)), Blockout: (size: (200, 1, 200))"), (2, "PlayerStart: ()")];
    let level = fixtures::write_asset(&desktop.project(), "a.level.ron", 70, "Level", fixtures::level(&records));
    let game = Playing::start(&mut desktop, &level, &["--report=Walker"]);
    game.wait_until("the first step", "Walker", |it| it[..3] == [0.0; 3]);
    desktop.xdo("keydown w");
    game.wait_until("the walk", "Walker", |it| it[2] < -2.0 && it[1].abs() < 0.02);
    desktop.xdo("keyup w key f keydown e");
    game.wait_until("the flight", "Walker", |it| it[1] > 2.0);
    desktop.xdo("keyup e");
    desktop.quit(&game.window);
}
