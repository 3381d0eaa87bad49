//! The game itself, which knows no window.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use engine_core::assets::AssetKind;
use engine_core::input::Input;
use engine_core::level::Transform;
use engine_core::runtime::Game;
use engine_core::script::Scripts;
use engine_core::{Diagnostic, Severity};

use crate::Arguments;
use crate::camera::View;

const STEP: f32 = 1.0 / 60.0;
/// After a longer frame than this, the game slows down and does not try to catch up.
const LONGEST_FRAME: f32 = 0.25;

pub struct Session {
    pub game: Game,
    pub input: Input,
    pub view: View,
    scripts: Scripts,
    /// The time that no step has covered yet.
    lag: f32,
    /// The problems that have been printed and are still in force, errors first.
    told: Vec<Diagnostic>,
    /// For each name given to `--report`, the line that was last printed.
    reported: BTreeMap<String, String>,
}

fn largest_level(game: &Game, path: &Path) -> Result<PathBuf, Diagnostic> {
    let levels = game.catalog().entries().filter(|entry| entry.kind == AssetKind::Level);
    let files = levels.filter_map(|entry| game.catalog().file(entry.id));
    let largest = files.max_by_key(|file| file.metadata().map_or(0, |metadata| metadata.len()));
    largest.ok_or_else(|| Diagnostic::error(path, "the project has no level; make one with quintet-level"))
}

impl Session {
    pub fn start(Arguments { level, from, report }: Arguments) -> Result<Self, Diagnostic> {
        level.metadata().map_err(Diagnostic::io(&level, "open"))?;
        let mut game = Game::open(&level)?;
        let level =
            if level.is_dir() { largest_level(&game, &level)? } else { std::path::absolute(&level).unwrap_or(level) };
        if let Err(problem) = game.watch() {
            eprintln!("warning: {problem}");
        }
        game.load_level(&level)?;
        let has_placed_player = from.is_some_and(|start| start.place_player(&mut game));
        let view = match from {
            Some(start) if !has_placed_player => View::Flying(start.0),
            _ => View::of(&game),
        };
        Ok(Self {
            game,
            input: Input::default(),
            view,
            scripts: Scripts::default(),
            // The first picture comes after a step, so that scripts have placed the camera.
            lag: STEP,
            told: Vec::new(),
            reported: report.into_iter().map(|name| (name, String::new())).collect(),
        })
    }

    /// Takes as many fixed steps as fit in the time that has passed.
    pub fn advance(&mut self, seconds: f32) {
        self.input.bind(self.game.settings());
        self.lag += seconds.min(LONGEST_FRAME);
        let mut problems = Vec::new();
        while self.lag >= STEP {
            self.lag -= STEP;
            let before = (self.game.level(), self.game.time());
            problems.extend(self.scripts.update(&mut self.game, &self.input, STEP));
            let has_loaded_level = (self.game.level(), self.game.time()) != before;
            if has_loaded_level {
                self.view = View::of(&self.game);
            }
            self.game.tick(STEP);
            self.view.step(&self.game, &self.input, STEP);
            self.input.end_step();
        }
        self.tell(problems);
        self.report();
    }

    /// Prints each problem once, for as long as it lasts.
    fn tell(&mut self, mut problems: Vec<Diagnostic>) {
        problems.extend(self.scripts.problems().cloned().chain(self.game.problems()));
        for problem in &mut problems {
            problem.record = None;
            problem.path = self.game.catalog().relative(&problem.path).map_or(problem.path.clone(), PathBuf::from);
        }
        problems.sort();
        problems.dedup();
        for problem in problems.iter().filter(|problem| self.told.binary_search(problem).is_err()) {
            _ = writeln!(std::io::stderr(), "{}: {problem}", problem.severity);
        }
        self.told = problems;
    }

    fn report(&mut self) {
        for (name, last) in &mut self.reported {
            let Some(entity) = self.game.find(name) else { continue };
            let position = self.game.position(entity).unwrap_or_default();
            let rotation = self.game.get::<Transform>(entity).unwrap_or_default().rotation;
            let line = format!("{name}: {position:.2} {rotation:.0}");
            if *last != line {
                _ = writeln!(std::io::stdout(), "{line}");
                *last = line;
            }
        }
    }

    /// A player started from the editor has no terminal, so an error shows here too.
    pub fn title(&self, advice: &str) -> String {
        let level = self.game.level().and_then(|id| self.game.catalog().file(id)).unwrap_or_default();
        let error = self.told.first().filter(|problem| problem.severity == Severity::Error).map(Diagnostic::to_string);
        format!(
            "{} - Quintet Player - {}",
            level.file_name().unwrap_or_default().display(),
            error.as_deref().unwrap_or(advice)
        )
    }
}
