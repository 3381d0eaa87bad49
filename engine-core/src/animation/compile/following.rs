//! Compiles a graph that follows another.

use std::path::Path;

use super::Models;
use super::borrowing::BuiltClips;
use crate::animation::Graph;
use crate::animation::components::{Character, Follows};
use crate::animation::reuse::Original;
use crate::assets::{AssetId, AssetRef};
use crate::document::Document;
use crate::{Diagnostic, Severity};

impl Graph {
    /// As [`Self::compile`], for a `follower` whose original has been read, or could not be.
    #[doc(hidden)]
    pub fn compile_following(
        follower: &Document,
        original: Result<&Original, &Diagnostic>,
        path: &Path,
        models: Models,
        previous: Option<&Self>,
    ) -> Self {
        Self::follow(BuiltClips::default(), follower, original, path, models, previous)
    }

    pub(super) fn follow(
        built_clips: BuiltClips,
        follower: &Document,
        original: Result<&Original, &Diagnostic>,
        path: &Path,
        models: Models,
        previous: Option<&Self>,
    ) -> Self {
        let record = Follows::of(follower).map(|(id, _)| id).unwrap_or_default();
        let original = match original {
            Ok(original) => original,
            Err(fault) => {
                let mut graph = Self::compile(follower, path, models, previous);
                let file = fault.path.file_name().unwrap_or_default();
                let cause = format!("the graph that it follows cannot be used: {}: {}", file.display(), fault.message);
                graph.problems.insert(0, Diagnostic::error(path, cause).about(record));
                return graph;
            }
        };
        let mut loaded = |model: &AssetRef| {
            let found = if model.is_set() { models(model.id) } else { None };
            found.and_then(Result::ok).unwrap_or_default()
        };
        let from = loaded(&original.character().model);
        let to = loaded(&follower.all::<Character>().next().map(|(_, own)| own.model).unwrap_or_default());
        let (joined, translation) = original.joined_with(follower, &from, &to);
        let mut graph = Self::compile_for(None, built_clips, &joined, path, models, previous);
        // The original has its own warnings.
        let is_own = |problem: &Diagnostic| problem.record.is_none_or(|id| follower.record(id).is_some());
        graph.problems.retain(|problem| problem.severity == Severity::Error || is_own(problem));
        for (id, _) in follower.sorted().into_iter().filter(|(id, _)| original.lends(*id)) {
            let cause = format!("its record {id} has the id of one in the graph that it follows, and is left out");
            graph.problems.push(Diagnostic::error(path, cause).about(id));
        }
        // A joint that only the original's character has cannot be mended here, and must not stop a build.
        for problem in &mut graph.problems {
            if translation.unmatched.iter().any(|unmatched| problem.record == Some(unmatched.record)) {
                problem.severity = Severity::Warning;
            }
        }
        graph
    }

    /// What it was compiled from. For a graph that follows another, that has the original's records too.
    #[doc(hidden)]
    pub fn document(&self) -> Option<&Document> {
        self.source.as_ref().map(|(document, _)| document)
    }

    /// The graph that it follows, if any.
    pub fn original(&self) -> Option<AssetId> {
        Follows::of(self.document()?).map(|(_, follows)| follows.graph.id)
    }
}
