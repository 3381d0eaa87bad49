//! Turns a document into a [`Graph`]: its parameters, layers, states and transitions.

mod borrowing;
mod checks;
mod following;
mod load;
mod machines;
mod masks;
mod modifiers;
mod pickers;
mod timelines;
mod transitions;
mod travel;
mod tree;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::borrowing::BuiltClips;
use self::timelines::Cues;
use super::appearance::Appearance;
use super::clips::lanes::PoseLayout;
use super::components::{Character, Parameter, ParameterKind, Timeline, Transition};
use super::graph::{Amount, Graph, ParameterPlan};
use super::reuse::Translation;
use crate::assets::{AssetId, AssetRef};
use crate::document::{Component, Document, RecordId};
use crate::hierarchy::Hierarchy;
use crate::model::Model;
use crate::model::rig::Rig;
use crate::{Diagnostic, Severity};

/// How deeply machines, and the nodes of a tree, may nest.
const MAX_DEPTH: usize = 32;

/// Gives a model, why it cannot be had, or `None` while it loads.
pub type Models<'a> = &'a mut dyn FnMut(AssetId) -> Option<Result<Arc<Model>, Diagnostic>>;

struct Compiler<'a> {
    graph: Graph,
    document: &'a Document,
    hierarchy: Hierarchy,
    models: Models<'a>,
    /// An earlier version of the graph, whose baked clips are used again.
    previous: Option<&'a Graph>,
    /// The timelines of the clips that have not been compiled yet, each with its record.
    timelines: FxHashMap<AssetRef, (RecordId, Timeline)>,
    /// The timelines of the clips that have been compiled.
    cues: FxHashMap<AssetRef, Cues>,
    event_numbers: FxHashMap<String, usize>,
    parameter_numbers: FxHashMap<RecordId, usize>,
    /// The transitions of the layer that is being compiled, each with its machine. They wait for all of its states.
    waiting_transitions: Vec<(RecordId, Transition, usize)>,
    /// That of the character's model, once something has needed it.
    rig: Option<Arc<Rig>>,
    path: &'a Path,
    /// What it is to animate in place of its own model.
    skeleton: Option<Arc<Model>>,
    built_clips: BuiltClips,
}

impl Graph {
    /// Compiles a document that is in memory. `path` names the file in problems. Clips that `previous` has baked are
    /// used again.
    #[doc(hidden)]
    pub fn compile(document: &Document, path: &Path, models: Models, previous: Option<&Self>) -> Self {
        Self::compile_for(None, BuiltClips::default(), document, path, models, previous)
    }

    /// The same graph for another skeleton, such as a game's own. Its clips are retargeted to that.
    #[must_use]
    pub fn for_skeleton(&self, skeleton: Arc<Model>) -> Self {
        let Some((document, path)) = &self.source else { return Self::default() };
        let mut models = |id: AssetId| {
            let holder = self.clips().find(|(clip, _)| clip.id == id).map(|(_, model)| model.clone());
            Some(holder.ok_or_else(|| Diagnostic::error(path, "a model of its clips could not be used")))
        };
        let translated = Translation::of(document, &self.model, &skeleton).applied_to(document);
        Self::compile_for(Some(skeleton), BuiltClips::default(), &translated, path, &mut models, None)
    }

    fn compile_for(
        skeleton: Option<Arc<Model>>,
        built_clips: BuiltClips,
        document: &Document,
        path: &Path,
        models: Models,
        previous: Option<&Self>,
    ) -> Self {
        let mut compiler = Compiler {
            graph: Self { source: Some((document.clone(), path.to_owned())), ..Self::default() },
            skeleton,
            built_clips,
            document,
            hierarchy: Hierarchy::new(document),
            models,
            previous,
            timelines: FxHashMap::default(),
            cues: FxHashMap::default(),
            event_numbers: FxHashMap::default(),
            parameter_numbers: FxHashMap::default(),
            waiting_transitions: Vec::new(),
            rig: None,
            path,
        };
        compiler.character();
        compiler.read_timelines();
        compiler.parameters();
        compiler.layers();
        compiler.final_modifiers();
        compiler.graph.trace_paths();
        compiler.check();
        compiler.check_travel();
        compiler.graph.problems.dedup();
        compiler.graph
    }
}

impl Compiler<'_> {
    fn children<T: Component>(&self, parent: Option<RecordId>) -> Vec<(RecordId, T)> {
        self.hierarchy.children(parent).filter_map(|id| Some((id, self.document.component(id)?))).collect()
    }

    /// A record's name for a message. A transition is named by its ends, and a node by its state.
    fn name(&self, id: RecordId) -> String {
        let own = |id: RecordId| self.document.record(id).map(|record| record.name()).filter(|name| !name.is_empty());
        match self.document.component::<Transition>(id) {
            Some(Transition { from, to, .. }) => {
                format!("{} → {}", own(from).unwrap_or("Any state"), own(to).unwrap_or("?"))
            }
            None => self.hierarchy.lineage(id).find_map(own).unwrap_or_default().to_owned(),
        }
    }

    fn report(&mut self, severity: Severity, id: RecordId, cause: impl std::fmt::Display) {
        let problem = Diagnostic::error(self.path, format!("{}: {cause}", self.name(id))).about(id);
        self.graph.problems.push(Diagnostic { severity, ..problem });
    }

    /// `None` while it loads, or if it cannot be had. Here and below, a fault is reported on the record `user`.
    fn model(&mut self, user: RecordId, id: AssetId) -> Option<Arc<Model>> {
        match (self.models)(id)? {
            Ok(model) => Some(model),
            Err(problem) => {
                let file = problem.path.file_name().unwrap_or_default();
                self.report(Severity::Error, user, format!("{}: {}", file.display(), problem.message));
                None
            }
        }
    }

    fn rig(&mut self) -> Arc<Rig> {
        self.rig.get_or_insert_with(|| Arc::new(Rig::of(&self.graph.model))).clone()
    }

    fn character(&mut self) {
        let (id, character) = self.children::<Character>(None).into_iter().next().unwrap_or_default();
        let appearance = Appearance::of(self.document);
        if let Some(skeleton) = &self.skeleton {
            self.graph.model = skeleton.clone();
        } else if character.model.is_set()
            && let Some(model) = self.model(id, character.model.id)
        {
            for name in appearance.hidden_meshes.lacking_in(&model) {
                self.report(Severity::Warning, id, format!("its model has no mesh named \"{name}\" to hide"));
            }
            self.graph.model = model;
        }
        self.graph.appearance = appearance;
        let rest = self.graph.model.rest_pose();
        self.graph.layout = PoseLayout::of(&self.graph.model);
        self.graph.rest = self.graph.layout.pack(&rest);
        self.graph.no_difference = self.graph.rest.clone();
        self.graph.layout.subtract(&mut self.graph.no_difference, &self.graph.rest);
        if !character.root_joint.0.is_empty() {
            self.check_joint(id, &character.root_joint.0);
        }
        self.graph.character = character;
        // Clips are baked for one model and one choice of root motion.
        self.previous = self
            .previous
            .filter(|old| Arc::ptr_eq(&old.model, &self.graph.model) && old.character == self.graph.character);
    }

    fn parameters(&mut self) {
        for (number, (id, Parameter { kind })) in self.children(None).into_iter().enumerate() {
            let name = self.name(id);
            let first_of_name = *self.graph.parameter_numbers.entry(name.clone()).or_insert(number);
            if first_of_name != number {
                self.report(Severity::Error, id, "another parameter has this name");
            }
            self.parameter_numbers.insert(id, number);
            self.graph.parameters.push(ParameterPlan { id, name, kind });
        }
    }

    fn parameter(&mut self, user: RecordId, id: RecordId) -> Option<usize> {
        let found = self.parameter_numbers.get(&id).copied();
        if found.is_none() && id.some().is_some() {
            self.report(Severity::Error, user, "it uses a parameter that has been deleted");
        }
        if let Some(ParameterPlan { name, kind: ParameterKind::Vector { .. }, .. }) =
            found.map(|number| &self.graph.parameters[number])
        {
            let cause = format!("it needs a number, and the parameter \"{name}\" is a vector");
            self.report(Severity::Error, user, cause);
            return None;
        }
        found
    }

    fn amount(&mut self, user: RecordId, factor: f32, parameter: RecordId) -> Amount {
        let factor = if factor.is_finite() { factor } else { 0.0 };
        Amount { factor, parameter: self.parameter(user, parameter) }
    }
}
