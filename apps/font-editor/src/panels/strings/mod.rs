//! The game's string tables, and a survey of how well the font covers them.

mod commands;
mod view;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use authoring::font::coverage::Coverage;
use authoring::project::Index;
use engine_core::Diagnostic;
use engine_core::text::content_hash;
use shell::{Claim, Job, Workspace};

pub use self::commands::pick_table;
use crate::model::{Model, file_of};

#[derive(Default)]
pub struct Strings {
    coverage: Coverage,
    /// The font's other problems, and then those of its tables.
    pub problems: Vec<Diagnostic>,
    own_problems: Vec<Diagnostic>,
    /// A hash of all that the latest survey depends on.
    surveyed: u64,
    /// The model's revision and the index that the hash was last worked out for.
    seen: Option<(u64, Arc<Index>)>,
    arrival: Rc<RefCell<Option<Coverage>>>,
    /// The tag of the language whose strings are listed, or else all are.
    language: Option<String>,
    search: String,
    /// The strings that are listed, by their language's place and their own.
    listed: Vec<[usize; 2]>,
    chosen: Option<[usize; 2]>,
    /// Where an export breaks right-to-left strings, in pixels.
    width: Option<f32>,
}

impl Strings {
    /// Surveys the tables in the background whenever they or the glyphs have changed.
    pub fn sync(&mut self, workspace: &mut Workspace, model: &Model) {
        let arrived = self.arrival.take();
        if let Some(coverage) = arrived {
            self.own_problems = coverage.problems(&file_of(workspace));
            self.coverage = coverage;
            self.chosen = None;
            self.list();
        }
        if !self.problems.iter().eq(model.problems.iter().chain(&self.own_problems)) {
            self.problems = [&model.problems[..], &self.own_problems].concat();
        }
        let index = workspace.project.index();
        let is_seen = |(revision, seen): &(u64, _)| *revision == model.revision && Arc::ptr_eq(seen, &index);
        if self.seen.as_ref().is_some_and(is_seen) || workspace.tab.document.has_gesture() {
            return;
        }
        self.seen = Some((model.revision, index.clone()));
        let paths = model.bake(workspace).map(|bake| bake.strings).unwrap_or_default();
        let is_table = |file: &str| paths.iter().any(|path| file.starts_with(path.trim_start_matches("./")));
        let files: Vec<_> = index.files.iter().filter(|(file, _)| is_table(file)).collect();
        let font = &model.data.font;
        let inputs = (&paths, files, &font.baked_with, &font.baked_strings, font.capitals, model.data.glyphs.len());
        let hash = if paths.is_empty() { 0 } else { content_hash(format!("{inputs:?}").as_bytes()) };
        if std::mem::replace(&mut self.surveyed, hash) == hash {
            return;
        }
        // A survey that is still running delivers to the old place, where nobody looks.
        self.arrival = Rc::default();
        let arrival = self.arrival.clone();
        let data = model.data.clone();
        workspace.queue_job(
            Job::reading("Reading the strings", Claim::Nothing),
            move |_| Coverage::of(&data, &paths, &index.catalog),
            move |workspace: &mut Workspace, coverage| {
                arrival.replace(Some(coverage));
                workspace.window.ctx.request_repaint();
            },
        );
    }

    /// What the font lacks for the chosen language, or else for all.
    pub fn missing(&self) -> impl Iterator<Item = char> {
        let languages = self.coverage.languages.iter();
        let chosen = languages.filter(|language| self.language.as_ref().is_none_or(|tag| *tag == language.tag));
        chosen.flat_map(|language| language.missing.iter().copied())
    }

    /// Those that lack a glyph come first.
    fn list(&mut self) {
        let coverage = &self.coverage;
        if !coverage.languages.iter().any(|language| Some(&language.tag) == self.language.as_ref()) {
            self.language = None;
        }
        let search = self.search.to_lowercase();
        let fits = |text: &str| search.is_empty() || text.to_lowercase().contains(&search);
        self.listed.clear();
        for (number, language) in coverage.languages.iter().enumerate() {
            if self.language.as_ref().is_some_and(|tag| *tag != language.tag) {
                continue;
            }
            for (place, string) in language.strings.iter().enumerate() {
                let entry = coverage.entry(string);
                if fits(&entry.key) || fits(&entry.text) {
                    self.listed.push([number, place]);
                }
            }
        }
        self.listed.sort_by_key(|[number, place]| coverage.languages[*number].strings[*place].missing.is_empty());
    }
}
