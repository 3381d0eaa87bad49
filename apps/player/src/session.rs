//! The game itself, which knows no window.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use engine_core::assets::AssetKind;
use engine_core::input::Input;
use engine_core::level::{Camera, Transform};
use engine_core::runtime::{Entity, Game};
use engine_core::script::Scripts;
use engine_core::{Diagnostic, Severity};
use glam::{Affine3A, Vec2};
use viewport::CameraView;

use crate::arguments::Arguments;
use crate::camera::View;
use crate::start::{OwnPlayer, Sources, Start, named_player};
use crate::walk::{WalkTest, controls};

const STEP: f32 = 1.0 / 60.0;
/// After a longer frame than this, the game slows down and does not try to catch up.
const LONGEST_FRAME: f32 = 0.25;

pub struct Session {
    pub game: Game,
    pub input: Input,
    pub(crate) view: View,
    /// Where the level that is playing was begun.
    start: Start,
    may_add_walker: bool,
    /// No step of this level has been taken yet.
    is_new_level: bool,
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
    let largest = files.max_by_key(|file| game.catalog().stored_file(file).metadata().map_or(0, |it| it.len()));
    largest.ok_or_else(|| Diagnostic::error(path, "the project has no level; make one with quintet-level"))
}

/// A level of a build may be named as it is in the project, though no such file is there.
fn open(level: &Path) -> Result<Game, Diagnostic> {
    let game = Game::open(level);
    if !game.as_ref().is_ok_and(|game| game.manifest().is_some()) {
        level.metadata().map_err(Diagnostic::io(level, "open"))?;
    }
    game
}

fn first_camera(game: &Game) -> Option<(Entity, Affine3A)> {
    let (camera, _) = game.all::<Camera>().next()?;
    Some((camera, game.world_from_local(camera)?))
}

impl Session {
    pub fn start(arguments: Arguments) -> Result<Self, Diagnostic> {
        let Arguments { level, from, start, or_from, fly, no_walker, report, .. } = arguments;
        let mut game = open(&level)?;
        let level =
            if level.is_dir() { largest_level(&game, &level)? } else { std::path::absolute(&level).unwrap_or(level) };
        if let Err(problem) = game.watch() {
            eprintln!("warning: {problem}");
        }
        game.load_level(&level)?;
        let start = Start { from, chosen: start, camera: or_from };
        if let Some(name) = &start.chosen
            && start.chosen_entity(&game).is_none()
        {
            return Err(Diagnostic::error(level, format!("it has no Player start named \"{name}\"")));
        }
        let mut session = Self {
            game,
            input: Input::default(),
            view: View::Flying(Transform::default()),
            start,
            may_add_walker: !no_walker,
            is_new_level: true,
            scripts: Scripts::default(),
            // The first picture comes after a step, so that scripts have placed the camera.
            lag: STEP,
            told: Vec::new(),
            reported: report.into_iter().map(|name| (name, String::new())).collect(),
        };
        session.begin_level(fly);
        Ok(session)
    }

    /// Puts the level's own player at the start, or else a walker.
    fn begin_level(&mut self, flies: bool) {
        self.is_new_level = true;
        let view = match (OwnPlayer::find(&self.game, None), self.start.from) {
            (Some(OwnPlayer::Entity(player)), _) => {
                self.start.move_own_player(&mut self.game, player);
                View::of(&self.game)
            }
            (Some(OwnPlayer::Scripted), None) => View::of(&self.game),
            (_, Some(from)) if !self.may_add_walker => View::Flying(from.0),
            (_, None) if !self.may_add_walker => View::of(&self.game),
            _ => {
                let mut test = WalkTest::begin(&mut self.game, self.start.clone(), flies);
                if let Some(last) = self.view.walk_test() {
                    test.continue_from(last);
                }
                View::Walking(test.into())
            }
        };
        self.view = view;
    }

    /// Takes as many fixed steps as fit in the time that has passed.
    pub fn advance(&mut self, seconds: f32) {
        self.input.bind(self.game.settings());
        controls::bind_defaults(&mut self.input);
        self.lag += seconds.min(LONGEST_FRAME);
        let mut problems = Vec::new();
        while self.lag >= STEP {
            self.lag -= STEP;
            problems.extend(self.run_scripts());
            self.view.before_tick(&mut self.game, &self.input, STEP);
            self.game.tick(STEP);
            self.view.after_tick(&mut self.game, STEP);
            self.input.end_step();
        }
        if let View::Walking(test) = &mut self.view {
            test.frame(&self.game, &self.input, self.lag / STEP, seconds);
        }
        self.tell(problems);
        self.report();
    }

    fn run_scripts(&mut self) -> Vec<Diagnostic> {
        let is_first_step = std::mem::take(&mut self.is_new_level);
        let camera = if is_first_step { first_camera(&self.game) } else { None };
        let level = self.game.level();
        let time = self.game.time();
        let walker = self.view.walk_test().map(|test| test.walker);
        let problems = self.scripts.update(&mut self.game, &self.input, STEP);
        if self.game.level() != level {
            self.start = Start::default();
        }
        if (self.game.level(), self.game.time()) != (level, time) {
            self.begin_level(false);
        } else if let Some(walker) = walker {
            let own = if is_first_step {
                self.own_player_after_first_step(walker, camera)
            } else {
                named_player(&self.game, Some(walker)).map(OwnPlayer::Entity)
            };
            self.give_way(walker, own);
        }
        problems
    }

    /// Scripts may have spawned a player, or moved the camera from where it `was`.
    fn own_player_after_first_step(&self, walker: Entity, was: Option<(Entity, Affine3A)>) -> Option<OwnPlayer> {
        let has_moved_camera = was != first_camera(&self.game) && !Sources::of(&self.game).look_for_walker();
        OwnPlayer::find(&self.game, Some(walker)).or(has_moved_camera.then_some(OwnPlayer::Scripted))
    }

    /// Takes the walker away if the level has turned out to have a player of its own.
    fn give_way(&mut self, walker: Entity, own: Option<OwnPlayer>) {
        match own {
            Some(OwnPlayer::Entity(player)) => {
                self.game.destroy(walker);
                self.start.move_own_player(&mut self.game, player);
            }
            Some(OwnPlayer::Scripted) if self.start.from.is_none() => _ = self.game.destroy(walker),
            _ => return,
        }
        self.view = View::of(&self.game);
    }

    /// What the last [`Self::advance`] left to be seen, in a picture of this size.
    pub fn camera_view(&self, size: Vec2) -> CameraView {
        self.view.camera_view(&self.game, size)
    }

    /// The words that the walk test shows now.
    pub fn hint(&self) -> Option<String> {
        self.view.walk_test()?.hint(&self.game)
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
