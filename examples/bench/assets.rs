//! Searching and browsing a large project.

use std::process::{Command, Stdio};

use asset_browser::AssetBrowser;
use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase};
use shell::testing::{Driver, Sandbox};

use crate::{Outcome, compare, median, seconds, typical};

const THINGS: [&str; 10] = ["wall", "floor", "barrel", "crate", "pillar", "stairs", "torch", "banner", "chest", "door"];
const STUFFS: [&str; 7] = ["stone", "wood", "iron", "mossy", "broken", "gold", "old"];

/// Textures, a hundred to a folder.
fn project(assets: usize) -> Sandbox {
    let sandbox = Sandbox::default();
    let picture = fixtures::png([200, 120, 40, 255]);
    for number in 0..assets {
        let name = format!("set {}/{}_{}_{number}.png", number / 100, THINGS[number % 10], STUFFS[number % 7]);
        fixtures::write_asset(&sandbox.project(), &name, number as u32 + 1, "Texture", &picture);
    }
    sandbox
}

pub fn listing() -> Outcome {
    let sandbox = project(50_000);
    let quintet = std::env::current_exe()?.with_file_name("../quintet");
    let quintet = authoring::project::resolved(&quintet);
    let cost = |command: &mut Command| {
        typical(7, || assert!(command.stdout(Stdio::null()).status().is_ok_and(|it| it.success())))
    };
    let find = cost(Command::new("find").arg(sandbox.project()).args(["-printf", "%s %T@\n"]));
    for (search, share) in [("stone wall", "1 in 70"), ("barrel", "1 in 10"), ("e", "all")] {
        compare(
            &format!("Searching 50,000 assets, {share} found"),
            cost(Command::new(&quintet).args(["list", "--search", search]).arg(sandbox.project())),
            "find",
            find,
        );
    }
    Ok(())
}

/// The seconds of a frame: scrolling, then for the typical and the slowest letter of a search.
fn browsing(assets: usize) -> [f64; 3] {
    let sandbox = project(assets);
    let mut browser = Driver::<AssetBrowser>::start(&sandbox, Some(&sandbox.project()));
    let frame = |browser: &mut Driver<AssetBrowser>, event| {
        browser.harness.input_mut().events.push(event);
        let taken = seconds(|| browser.harness.step());
        // Thumbnails are made in the meantime, as they would be between two keys.
        std::thread::sleep(std::time::Duration::from_millis(40));
        browser.harness.step();
        taken
    };
    browser.click("Search assets");
    let mut round = || {
        let costs: Vec<_> =
            "stone wall".chars().map(|letter| frame(&mut browser, Event::Text(letter.into()))).collect();
        browser.press(Modifiers::COMMAND, Key::A);
        costs
    };
    let rounds: Vec<_> = (0..9).map(|_| round()).collect();
    let letters = (0..rounds[0].len()).map(|letter| median(rounds.iter().map(|round| round[letter])));
    browser.type_text("png");
    browser.move_to(egui::pos2(600.0, 400.0));
    let wheel = |step: usize| Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: egui::vec2(0.0, if step < 60 { -100.0 } else { 100.0 }),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    [
        median((0..120).map(|step| frame(&mut browser, wheel(step)))),
        median(letters.clone()),
        letters.fold(0.0, f64::max),
    ]
}

pub fn browser() -> Outcome {
    let names = ["A frame of scrolling", "A typed letter", "The slowest letter"];
    for ((name, small), large) in names.into_iter().zip(browsing(500)).zip(browsing(50_000)) {
        compare(&format!("{name}, 50,000 assets"), large, "500 assets", small);
    }
    Ok(())
}
