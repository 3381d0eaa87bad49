//! From geometry to shapes, once for all that share the geometry, and not before somebody needs them.

mod brush;
mod built_in;
mod convex;
mod named;
mod recipe;
mod triangles;

use std::sync::{Arc, OnceLock, Weak};

pub use convex::primitive;
use physics::Part;
pub use recipe::Effort;
pub(super) use recipe::{Input, Recipe};
use rustc_hash::FxHashMap;
pub use triangles::parts_of as triangle_parts;

/// A recipe, and its result once that has been asked for.
pub(super) struct LazyParts {
    recipe: Recipe,
    parts: OnceLock<Vec<Part>>,
}

impl LazyParts {
    pub fn get(&self) -> &[Part] {
        self.parts.get_or_init(|| {
            crate::work::count(1);
            self.recipe.cook()
        })
    }

    pub fn effort(&self) -> Effort {
        self.recipe.effort()
    }

    pub fn is_ready(&self) -> bool {
        self.parts.get().is_some()
    }
}

/// The recipes in use, by [`Recipe::key`].
#[derive(Default)]
pub(super) struct ShapeCache(FxHashMap<Vec<u64>, Weak<LazyParts>>);

impl ShapeCache {
    pub fn share(&mut self, recipe: Recipe) -> Arc<LazyParts> {
        let key = recipe.key();
        if let Some(known) = self.0.get(&key).and_then(Weak::upgrade) {
            return known;
        }
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, known| known.strong_count() > 0);
            // Otherwise a table that is nearly all in use would be swept for each new key.
            self.0.reserve(self.0.len());
        }
        let parts = Arc::new(LazyParts { recipe, parts: OnceLock::new() });
        self.0.insert(key, Arc::downgrade(&parts));
        parts
    }
}
