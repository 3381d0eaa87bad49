//! What works for the window whichever document and project are open.

pub(crate) mod baking;
pub(crate) mod game;
pub(crate) mod game_places;
pub(crate) mod jobs;
pub(crate) mod prefs;
mod recovery;
pub(crate) mod thumbnails;

use viewport::Renderer;

use self::baking::Baking;
use self::game::Games;
use self::jobs::Jobs;
use self::prefs::{Home, Prefs};
use self::recovery::Recovery;
use self::thumbnails::Thumbnails;

/// `W` is what a job's callback is handed.
pub struct Services<W> {
    pub renderer: Renderer,
    pub(crate) jobs: Jobs<W>,
    pub(crate) baking: Baking<W>,
    pub(crate) games: Games,
    pub(crate) thumbnails: Thumbnails,
    pub(crate) home: Home,
    pub(crate) prefs: Prefs,
    pub(crate) recovery: Recovery,
}

impl<W: 'static> Services<W> {
    pub(crate) fn new(ctx: &egui::Context, renderer: Renderer, home: Home, program: &str) -> Self {
        Self {
            renderer,
            jobs: Jobs::new(ctx),
            baking: Baking::default(),
            games: Games::default(),
            thumbnails: Thumbnails::new(ctx),
            prefs: home.prefs(program),
            home,
            recovery: Recovery::default(),
        }
    }
}
