//! The game itself, which knows no window.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::AssetKind;
use engine_core::input::Input;
use engine_core::level::Transform;
use engine_core::runtime::Game;
use engine_core::script::Scripts;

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
    level: PathBuf,
    /// The time that no step has covered yet.
    lag: f32,
    told: Vec<Diagnostic>,
    /// The last problem, and when it came.
    latest: Option<(Diagnostic, std::time::Instant)>,
    reported: BTreeMap<String, String>,
}

fn largest_level(game: &Game, path: &Path) -> Result<PathBuf, Diagnostic> {
    let levels =
        game.catalog().entries().filter(|it| it.kind == AssetKind::Level).filter_map(|it| game.catalog().file(it.id));
    levels
        .max_by_key(|file| file.metadata().map_or(0, |it| it.len()))
        .ok_or_else(|| Diagnostic::error(path, "the project has no level; make one with quintet-level"))
}

impl Session {
    pub fn start(Arguments { level, from, report }: Arguments) -> Result<Self, Diagnostic> {
        level.metadata().map_err(Diagnostic::io(&level, "open"))?;
        let mut game = Game::open(&level)?;
        let level =
            if level.is_dir() { largest_level(&game, &level)? } else { std::path::absolute(&level).unwrap_or(level) };
        game.watch().unwrap_or_else(|problem| eprintln!("warning: {problem}"));
        game.load_level(&level)?;
        let view = from
            .filter(|spot| !spot.place_player(&mut game))
            .map_or_else(|| View::of(&game), |spot| View::Flying(spot.0));
        let (input, scripts, lag, told, latest) = Default::default();
        Ok(Self {
            game,
            input,
            view,
            scripts,
            level,
            lag,
            told,
            latest,
            reported: report.into_iter().map(|name| (name, String::new())).collect(),
        })
    }

    /// Takes as many fixed steps as fit in the time that has passed.
    pub fn advance(&mut self, seconds: f32) {
        self.input.bind(self.game.settings());
        self.lag += seconds.min(LONGEST_FRAME);
        while self.lag >= STEP {
            self.lag -= STEP;
            let time = self.game.time();
            self.scripts.update(&mut self.game, &self.input, STEP).into_iter().for_each(|error| self.tell(error));
            let has_switched_level = self.game.time() < time;
            if has_switched_level {
                self.view = View::of(&self.game);
            }
            self.game.tick(STEP);
            self.view.step(&self.game, &self.input, STEP);
            self.input.end_step();
        }
        let problems = self.game.problems();
        let told = std::mem::replace(&mut self.told, problems.clone());
        problems.into_iter().filter(|it| !told.contains(it)).for_each(|problem| self.tell(problem));
        self.report();
    }

    fn tell(&mut self, problem: Diagnostic) {
        let problem = Diagnostic {
            path: self.game.catalog().relative(&problem.path).map_or(problem.path.clone(), PathBuf::from),
            ..problem
        };
        _ = writeln!(std::io::stderr(), "{}: {problem}", problem.severity);
        self.latest = Some((problem, std::time::Instant::now()));
    }

    fn report(&mut self) {
        for (name, last) in &mut self.reported {
            let Some(entity) = self.game.find(name) else { continue };
            let (position, own) = (
                self.game.position(entity).unwrap_or_default(),
                self.game.get::<Transform>(entity).unwrap_or_default(),
            );
            let line = format!("{name}: {position:.2} {:.0}", own.rotation);
            if std::mem::replace(last, line.clone()) != line {
                _ = writeln!(std::io::stdout(), "{line}");
            }
        }
    }

    /// A player started from the editor has no terminal, so a new problem shows here too.
    pub fn title(&self, advice: &str) -> String {
        let recent = self
            .latest
            .as_ref()
            .filter(|(_, time)| time.elapsed().as_secs() < 30)
            .map(|(problem, _)| problem.to_string());
        format!(
            "{} - Quintet Player - {}",
            self.level.file_name().unwrap_or_default().display(),
            recent.as_deref().unwrap_or(advice)
        )
    }
}
