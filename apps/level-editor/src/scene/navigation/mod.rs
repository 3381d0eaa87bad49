//! The level's navigation mesh for one agent. It is kept current in the background, while something needs it.

mod drawing;
mod links;
mod path;
mod worker;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

pub use drawing::{CHEAP, COSTLY, PLAIN, UNREACHABLE};
use engine_core::collision::Colliders;
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use engine_core::navigation::{AgentSettings, Source, SourceReader, find_start, may_be_start};
use engine_core::runtime::ProjectSettings;
use glam::Vec3;
pub use path::MeasuredPath;
use rustc_hash::FxHashSet;
use viewport::Scene;
pub use worker::{Outcome, Start};

use self::worker::{Job, Request, Worker};

/// How often the status line is drawn again during a build.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// An update of fewer tiles than this ends too soon for its progress to be read.
const TILES_WORTH_TELLING: usize = 16;

/// The level, as navigation reads it.
pub struct Level<'a> {
    pub document: &'a Document,
    pub hierarchy: &'a Hierarchy,
    pub colliders: &'a Colliders,
    /// Previews, which count for nothing.
    pub ghosts: &'a FxHashSet<RecordId>,
}

#[derive(Default)]
pub struct Navigation {
    settings: Arc<ProjectSettings>,
    reader: SourceReader,
    /// The entities that the player may start at.
    starts: BTreeSet<RecordId>,
    /// Here between jobs. A job takes it along.
    worker: Worker,
    job: Option<Job>,
    /// The level's revision, the agent and the start of the latest job, unless that was cancelled.
    asked: Option<(u64, AgentSettings, Option<Vec3>)>,
    outcome: Option<Outcome>,
    /// Whether something shows the mesh or searches it.
    pub is_needed: bool,
    /// Goes up with each new outcome.
    pub revision: u64,
    /// The revision that the scene shows, if it shows any.
    shown: Option<u64>,
}

impl Navigation {
    /// Notes entities that have come, gone, moved or changed.
    pub fn note(&mut self, ids: &[RecordId]) {
        self.reader.note(ids);
    }

    /// The latest result, which is of an earlier state of the level while a job runs.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Those that can be chosen.
    pub fn agents(&self) -> Vec<AgentSettings> {
        self.settings.all_agents()
    }

    /// The one of this name, or else the first.
    pub fn agent(&self, name: &str) -> AgentSettings {
        self.settings.agent(name).unwrap_or_else(|_| self.agents().swap_remove(0))
    }

    pub fn follow_settings(&mut self, settings: &Arc<ProjectSettings>) {
        if settings.player != self.settings.player {
            self.reader.note_all();
            self.asked = None;
        }
        self.settings = settings.clone();
    }

    /// Takes in a job that has ended, and stops one that is for another agent.
    pub fn poll(&mut self, agent: &AgentSettings, ctx: &egui::Context) {
        if self.asked.as_ref().is_some_and(|(_, asked, _)| asked != agent) {
            self.cancel();
        }
        let Some(job) = &self.job else { return };
        let Some((worker, outcome)) = job.take_result() else {
            return ctx.request_repaint_after(PROGRESS_INTERVAL);
        };
        self.job = None;
        match worker {
            Some(worker) => self.worker = worker,
            // What it held is lost, so the next job must be given all of the level.
            None => self.reader.note_all(),
        }
        if outcome.is_some() {
            self.outcome = outcome;
            self.revision += 1;
            ctx.request_repaint();
        }
    }

    /// Stops any job. The tiles that it has built are kept for the next.
    pub fn cancel(&mut self) {
        if let Some(job) = &self.job {
            job.cancel();
            self.asked = None;
        }
    }

    /// Whether no job runs, and the last was not for this revision of the level and this agent.
    pub fn is_due(&self, revision: u64, agent: &AgentSettings) -> bool {
        let is_asked = self.asked.as_ref().is_some_and(|(asked, whose, _)| *asked == revision && whose == agent);
        self.job.is_none() && !is_asked
    }

    /// Starts a job for what has changed, if anything has.
    pub fn start(&mut self, level: &Level, revision: u64, agent: AgentSettings, ctx: &egui::Context) {
        let sources = self.read_sources(level);
        let start = find_start(self.starts.iter().copied(), level.document, level.hierarchy);
        let start = start.map(|id| level.hierarchy.point_to_world(id, Vec3::ZERO));
        let last = self.asked.replace((revision, agent.clone(), start));
        if sources.is_empty() && last.is_some_and(|(_, whose, from)| whose == agent && from == start) {
            return;
        }
        self.job = Some(Job::start(std::mem::take(&mut self.worker), Request { sources, agent, start }, ctx.clone()));
    }

    fn read_sources(&mut self, level: &Level) -> Vec<(RecordId, Source)> {
        let mut sources = self.reader.read(level.document, level.hierarchy, level.colliders);
        for (id, source) in &mut sources {
            let record = level.document.record(*id).filter(|_| !level.ghosts.contains(id));
            if record.is_none() {
                *source = Source::default();
            }
            if record.is_some_and(|record| may_be_start(record, &self.settings.player)) {
                self.starts.insert(*id);
            } else {
                self.starts.remove(id);
            }
        }
        sources
    }

    /// Puts the latest picture into the scene, or takes it out.
    pub fn show_in(&mut self, scene: &mut Scene, is_shown: bool) {
        let wanted = is_shown.then_some(self.revision);
        if std::mem::replace(&mut self.shown, wanted) != wanted {
            let outcome = self.outcome.as_ref().filter(|_| is_shown);
            scene.set_diagram("navigation", outcome.map_or_else(Vec::new, |outcome| outcome.diagram.clone()));
        }
    }

    /// For the status line, while a build takes long enough to be worth telling of.
    pub fn progress(&self) -> Option<String> {
        let progress = self.job.as_ref().filter(|_| self.asked.is_some())?.progress();
        if progress.total >= TILES_WORTH_TELLING {
            return Some(format!("Building navigation: {} of {} tiles", progress.done, progress.total));
        }
        self.outcome.is_none().then(|| "Building navigation".to_owned())
    }

    /// Whether the outcome is that of this revision of the level.
    #[cfg(test)]
    pub fn is_current(&self, revision: u64) -> bool {
        self.job.is_none() && self.asked.as_ref().is_some_and(|(asked, ..)| *asked == revision)
    }
}
