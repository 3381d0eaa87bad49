//! Opening a game and loading one level, from a build and from its project.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::runtime::Game;

use crate::{Outcome, compare, kits, median, seconds};

const ROUNDS: usize = 15;

fn load(folder: &Path, level: &str) -> Result<Game, Diagnostic> {
    let mut game = Game::open(folder)?;
    game.load_level(level)?;
    Ok(game)
}

fn triangles(game: &Game) -> usize {
    game.entities().filter_map(|entity| game.look(entity)).map(|look| look.triangles()).sum()
}

/// Builds a project, and times each of `levels`, which are a name and a path.
fn measure(project: &Path, levels: &[(&str, &str)]) -> Outcome {
    let built = tempfile::tempdir()?;
    authoring::build::build(project, built.path()).map_err(|problems| format!("{problems:?}"))?;
    for (name, level) in levels {
        if triangles(&load(built.path(), level)?) != triangles(&load(project, level)?) {
            return Err(format!("{level} is not the same in the build").into());
        }
        // They take turns, so that whatever else the machine does slows both alike.
        let round = |_| [built.path(), project].map(|folder| seconds(|| load(folder, level)));
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        let [from_build, from_source] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side])));
        compare(&format!("Loading {name}, built"), from_build, "from its project", from_source);
    }
    Ok(())
}

pub fn run() -> Outcome {
    let demo = tempfile::tempdir()?;
    authoring::project::create_demo(demo.path())?;
    measure(demo.path(), &[("the courtyard", "levels/courtyard.level.ron"), ("the crypt", "levels/crypt.level.ron")])?;
    let Some(corpus) = std::env::var_os("QUINTET_CORPUS") else { return Ok(()) };
    let project = tempfile::tempdir()?;
    kits::create(&Path::new(&corpus).join("kits"), project.path())?;
    let large = engine_core::text::counted(kits::PIECES, "kit piece");
    measure(project.path(), &[("each piece of the kits", kits::SHOWROOM), (&large, kits::LARGE_LEVEL)])
}
