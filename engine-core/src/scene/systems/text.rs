//! A level's text, laid out again only when its words or its font change.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Diagnostic;
use crate::assets::{Asset, AssetId, Assets};
use crate::document::{Component, Document, RecordId};
use crate::font::{self, LoadedFont};
use crate::level::Text;
use crate::scene::{EntityContext, GeometrySystem, Look, Meshes, Use, fault_of};

/// In all the texts of a level. Each instance of a prefab has its own mesh for them.
const MAX_CHARACTERS: usize = 5_000_000;

/// A text's mesh, with the version of the font that it was made from.
struct Layout {
    font: Arc<LoadedFont>,
    look: Arc<Look>,
    /// What the text needs and the font lacks.
    faults: Vec<String>,
}

impl Layout {
    fn new(font: Arc<LoadedFont>, text: &Text) -> Self {
        let laid_out = font.layout(text);
        let mut faults = Vec::new();
        let lacking = laid_out.lacking();
        if !lacking.is_empty() {
            faults.push(format!("a text needs it to have {}", font::listed(lacking.into_iter())));
        }
        faults.extend(laid_out.problems.iter().map(|problem| format!("in a text, {problem}")));
        faults.extend(font.font.fault_with(text));
        Self { look: Look::of(font.figure_of(text, &laid_out)), font, faults }
    }
}

struct Entry {
    /// How many of its characters are shown.
    characters: usize,
    text: Text,
    font: Asset<LoadedFont>,
    /// `None` while its font loads, or if it is over the limit.
    layout: Option<Layout>,
    problems: Vec<Diagnostic>,
}

impl Entry {
    /// Lays the text out, unless `old` has the same text in the same version of the font.
    fn lay_out(&mut self, old: Option<Self>) {
        let Some(font) = self.font.get() else { return };
        let kept = old.filter(|old| old.text == self.text).and_then(|old| old.layout);
        self.layout = match kept {
            Some(kept) if Arc::ptr_eq(&kept.font, &font) => Some(kept),
            _ => Some(Layout::new(font, &self.text)),
        };
    }

    fn faults(&self, document: &Document, assets: &Assets) -> Vec<Diagnostic> {
        let mut faults = Vec::from_iter(fault_of(&self.font, &self.text.font, document, assets));
        let Some(layout) = &self.layout else { return faults };
        faults.extend(layout.font.warnings.iter().cloned());
        if !layout.faults.is_empty()
            && let Some(file) = assets.catalog().file(self.text.font.id)
        {
            faults.extend(layout.faults.iter().map(|cause| Diagnostic::warning(&file, cause)));
        }
        faults
    }
}

#[derive(Default)]
pub struct TextSystem {
    entries: FxHashMap<RecordId, Entry>,
    /// Shown by all the entries together.
    characters: usize,
}

impl TextSystem {
    fn take(&mut self, id: RecordId) -> Option<Entry> {
        let entry = self.entries.remove(&id)?;
        self.characters -= entry.characters;
        Some(entry)
    }
}

impl GeometrySystem for TextSystem {
    fn reads(&self) -> &'static [&'static str] {
        &[Text::NAME]
    }

    fn depends_on_place(&self) -> bool {
        false
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        let old = self.take(entity.id);
        let Some(text) = entity.component::<Text>().filter(|text| text.font.is_set()) else { return };
        let font = entity.assets.load(text.font.id);
        let characters = text.shown().chars().count();
        let mut entry = Entry { characters: 0, text, font, layout: None, problems: Vec::new() };
        let faults = if self.characters + characters > MAX_CHARACTERS {
            let file = entity.assets.catalog().file(entry.font.id()).unwrap_or_default();
            let cause = format!("some text is left out, as the level passes the limit of {MAX_CHARACTERS} characters");
            vec![Diagnostic::warning(file, cause)]
        } else {
            self.characters += characters;
            entry.characters = characters;
            entry.lay_out(old);
            entry.faults(entity.document, entity.assets)
        };
        entry.problems = faults.into_iter().map(|fault| fault.about(entity.id)).collect();
        if let Some(layout) = &entry.layout {
            meshes.add(Use::DRAWING, layout.look.clone());
        }
        self.entries.insert(entity.id, entry);
    }

    fn forget(&mut self, id: RecordId) {
        self.take(id);
    }

    fn users_of(&mut self, arrived: &FxHashSet<AssetId>, _: &Document, _: &mut Assets) -> Vec<RecordId> {
        self.entries.iter().filter(|(_, entry)| arrived.contains(&entry.font.id())).map(|(id, _)| *id).collect()
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.entries.values().flat_map(|entry| &entry.problems).cloned().collect()
    }
}
