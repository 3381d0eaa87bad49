//! Dragging among brushes in the level editor, and a level of brushes from its file to its finished mesh.

use std::path::{Path, PathBuf};

use authoring::import::{OnClash, Plan};
use authoring::project::Scanner;
use authoring::{EditError, Transaction};
use egui::{Key, Modifiers};
use engine_core::level::{Brush, Transform};
use engine_core::runtime::Game;
use shell::testing::Sandbox;

use crate::editing::{Editor, edit, id, timed};
use crate::{Outcome, compare, median, shown, typical};

/// One step of a drag by a distance, in the room whose floor has this number.
type Drag = (&'static str, fn(&mut Transaction, u32, f32) -> Result<(), EditError>);

const DRAGS: [Drag; 2] = [
    ("Dragging a face", |tx, floor, by| {
        tx.update(id(floor + 1), |wall: &mut Brush| wall.faces[4].plane.distance += f64::from(by))
    }),
    ("Dragging a live cut", |tx, floor, by| tx.update(id(floor + 4), |it: &mut Transform| it.position.x += by)),
];

/// The seconds of a step of each drag and the frame after it, without the drawing.
fn drag_costs(brushes: u32) -> [f64; 2] {
    let sandbox = Sandbox::default();
    let mut editor = Editor::start(&sandbox, Some(&sandbox.write("rooms.level.ron", fixtures::brush_rooms(brushes))));
    let floor = fixtures::inner_room(brushes);
    editor.workspace().services.renderer.quality = viewport::Quality::Low;
    editor.workspace().tab.selection.set([id(floor + 4)]);
    editor.press(Modifiers::NONE, Key::F);
    DRAGS.map(|(_, drag)| {
        let step = |by: f32| timed(&mut editor, |editor| edit(editor, |tx| drag(tx, floor, by)))[0];
        median([0.125, -0.125].repeat(15).into_iter().map(step))
    })
}

/// Prints how long a level takes from its file to meshes that are merged by material, with its textures.
fn finished_mesh(name: &str, project: &Path, level: &Path) -> Outcome {
    let build = || {
        let mut game = Game::open(project)?;
        game.load_level(level)?;
        let triangles: usize = game.brush_meshes().iter().map(|mesh| mesh.look.triangles()).sum();
        Ok::<_, engine_core::Diagnostic>((triangles, game))
    };
    let (triangles, _) = build()?;
    println!("{:<44} {:>10}   {triangles} triangles", format!("{name} to its mesh"), shown(typical(5, build)));
    Ok(())
}

/// Imports a map into a new project, and returns its level.
fn import(map: &Path, project: &Path) -> Result<PathBuf, Box<dyn std::error::Error>> {
    authoring::project::create(project)?;
    let mut scanner = Scanner::new(project);
    let plan = Plan::new(&[map.to_owned()], project, &scanner.survey());
    plan.run(&mut scanner, OnClash::KeepExisting, |_| ())?;
    Ok(project.join(map.with_extension("level.ron").file_name().unwrap_or_default()))
}

fn from_map(map: &Path) -> Outcome {
    let name = map.file_name().unwrap_or_default().to_string_lossy();
    let folder = tempfile::tempdir()?;
    let level = import(map, folder.path())?;
    let importing = typical(5, || tempfile::tempdir().map(|other| import(map, other.path())));
    println!("{:<44} {:>10}", format!("Importing {name}"), shown(importing));
    finished_mesh("Its level", folder.path(), &level)
}

pub fn run() -> Outcome {
    for (((name, _), small), large) in DRAGS.iter().zip(drag_costs(500)).zip(drag_costs(50_000)) {
        compare(&format!("{name}, among 50,000 brushes"), large, "among 500", small);
    }
    let folder = tempfile::tempdir()?;
    let project = folder.path();
    authoring::project::create(project)?;
    let rooms = fixtures::write_asset(project, "rooms.level.ron", 70, "Level", fixtures::brush_rooms(50_000));
    finished_mesh("A level of 50,000 brushes", project, &rooms)?;
    match std::env::var_os("QUINTET_CORPUS") {
        Some(corpus) => from_map(&Path::new(&corpus).join("maps/lq_e3m4.map")),
        None => Ok(()),
    }
}
