//! Whether the character can play the clips of each file. Only files that are in view are read, in the background.

use std::path::Path;
use std::sync::{Arc, Weak};

use engine_core::Diagnostic;
use engine_core::animation::Graph;
use engine_core::assets::{Asset, AssetId, Load, Sources};
use engine_core::model::Model;
use engine_core::model::retarget::Relation;
use rustc_hash::FxHashMap;
use shell::Workspace;

/// How a file's clips get onto the character, or why they cannot.
pub type Fit = Result<Relation, String>;

/// A model without its textures, which take longest to load.
struct Untextured(Model);

impl Load for Untextured {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        Model::load_with_own_materials(path, &Sources { catalog: sources.catalog.clone(), images: None }).map(Self)
    }
}

struct Judged {
    fit: Fit,
    /// The versions of the file and of the character that it holds for.
    fingerprint: Option<u64>,
    character: Weak<Model>,
}

#[derive(Default)]
pub struct Fits {
    judged: FxHashMap<AssetId, Judged>,
    loading: FxHashMap<AssetId, Asset<Untextured>>,
}

impl Fits {
    /// `None` until the file has been read. After a change it is the old answer for a moment.
    pub fn of(&self, file: AssetId) -> Option<&Fit> {
        self.judged.get(&file).map(|judged| &judged.fit)
    }

    pub fn count(&self) -> usize {
        self.judged.len()
    }

    /// Goes on finding out about `files`, and gives up on any others.
    pub fn update(&mut self, workspace: &mut Workspace, graph: &Graph, mut files: Vec<AssetId>) {
        let character = &graph.model;
        let own_file = graph.character.model.id;
        self.judged.remove(&own_file);
        files.retain(|file| *file != own_file);
        if character.nodes.is_empty() {
            *self = Self::default();
            return;
        }
        let index = workspace.project.index();
        let is_current = |file: &AssetId, judged: &Judged| {
            judged.fingerprint == index.fingerprint(*file) && judged.character.as_ptr() == Arc::as_ptr(character)
        };
        files.retain(|file| !self.judged.get(file).is_some_and(|judged| is_current(file, judged)));
        self.loading.retain(|file, _| files.contains(file));
        for &file in &files {
            self.loading.entry(file).or_insert_with(|| workspace.project.assets.load(file));
        }
        // One in each frame, since matching two skeletons takes some milliseconds.
        let judge = |file: &AssetId| Some((*file, judgement(self.loading.get(file)?, character)?));
        if let Some((file, fit)) = files.iter().find_map(judge) {
            let fingerprint = index.fingerprint(file);
            self.judged.insert(file, Judged { fit, fingerprint, character: Arc::downgrade(character) });
            self.loading.remove(&file);
            workspace.window.ctx.request_repaint();
        }
    }
}

/// `None` while it loads.
fn judgement(file: &Asset<Untextured>, character: &Model) -> Option<Fit> {
    match file.get() {
        Some(source) => Some(Relation::between(&source.0, character).map_err(|error| error.to_string())),
        None => Some(Err(file.problem()?.message)),
    }
}
