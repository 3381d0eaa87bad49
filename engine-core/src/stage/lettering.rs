//! A level's text, laid out again only when its words or its font change.

use std::sync::Arc;

use crate::Diagnostic;
use crate::assets::{Asset, AssetId, Assets};
use crate::document::{Document, RecordId};
use crate::font::{self, LoadedFont};
use crate::level::Text;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Look, fault_of};

/// In all the texts of a level. Each instance of a prefab has its own mesh for them.
const MAX_CHARACTERS: usize = 5_000_000;

struct Sign {
    /// How many of its characters are shown.
    characters: usize,
    text: Text,
    font: Asset<LoadedFont>,
    /// With the version of the font that it was made from.
    look: Option<(Arc<LoadedFont>, Arc<Look>)>,
    problems: Vec<Diagnostic>,
}

#[derive(Default)]
pub(crate) struct TextMeshCache {
    signs: FxHashMap<RecordId, Sign>,
    characters: usize,
}

impl TextMeshCache {
    /// What an entity's text shows, if it has any and its font has loaded.
    pub fn update(&mut self, id: RecordId, document: &Document, assets: &mut Assets) -> Option<Arc<Look>> {
        let old = self.signs.remove(&id);
        self.characters -= old.as_ref().map_or(0, |old| old.characters);
        let text = document.component::<Text>(id).filter(|text| text.font.is_set())?;
        let font = assets.load::<LoadedFont>(text.font.id);
        let characters = text.shown().chars().count();
        if self.characters + characters > MAX_CHARACTERS {
            let file = assets.catalog().file(text.font.id).unwrap_or_default();
            let cause = format!("some text is left out, as the level passes the limit of {MAX_CHARACTERS} characters");
            let problems = vec![Diagnostic::warning(file, cause).about(id)];
            self.signs.insert(id, Sign { characters: 0, text, font, look: None, problems });
            return None;
        }
        self.characters += characters;
        let look = font.get().map(|loaded| {
            let kept = old
                .filter(|old| old.text == text)
                .and_then(|old| old.look)
                .filter(|(from, _)| Arc::ptr_eq(from, &loaded));
            kept.unwrap_or_else(|| (loaded.clone(), Look::new(&Arc::new(loaded.figure(&text)), |_| None)))
        });
        let warnings = look.iter().flat_map(|(loaded, _)| loaded.warnings.clone());
        let lack = look.as_ref().and_then(|(loaded, _)| {
            let lacking = font::lacking_characters(text.shown(), |character| loaded.has(character));
            let file = assets.catalog().file(text.font.id).filter(|_| !lacking.is_empty())?;
            Some(Diagnostic::warning(file, format!("a text needs it to have {}", font::listed(lacking.into_iter()))))
        });
        let fault = fault_of(&font, &text.font, document, assets);
        let problems = fault.into_iter().chain(warnings).chain(lack).map(|it| it.about(id)).collect();
        self.signs.insert(id, Sign { characters, text, font, look: look.clone(), problems });
        look.map(|(_, look)| look)
    }

    pub fn users_of(&self, fonts: &FxHashSet<&AssetId>) -> impl Iterator<Item = RecordId> {
        self.signs.iter().filter(|(_, sign)| fonts.contains(&sign.font.id())).map(|(id, _)| *id)
    }

    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        self.signs.values().flat_map(|sign| sign.problems.clone())
    }
}
