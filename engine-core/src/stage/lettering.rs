//! A level's text, laid out again only when its words or its font change.

use std::sync::Arc;

use crate::Diagnostic;
use crate::assets::{Asset, AssetId, Assets};
use crate::document::{Document, RecordId};
use crate::font::LoadedFont;
use crate::level::Text;
use rustc_hash::FxHashMap;

use super::{Look, fault_of};

struct Sign {
    text: Text,
    font: Asset<LoadedFont>,
    /// With the version of the font that it was made from.
    look: Option<(Arc<LoadedFont>, Arc<Look>)>,
    problems: Vec<Diagnostic>,
}

#[derive(Default)]
pub(crate) struct Lettering(FxHashMap<RecordId, Sign>);

impl Lettering {
    /// What an entity's text shows, if it has any and its font has loaded.
    pub fn update(&mut self, id: RecordId, document: &Document, assets: &mut Assets) -> Option<Arc<Look>> {
        let old = self.0.remove(&id);
        let text = document.component::<Text>(id).filter(|text| text.font.is_set())?;
        let font = assets.load::<LoadedFont>(text.font.id);
        let look = font.get().map(|loaded| {
            let kept = old
                .filter(|old| old.text == text)
                .and_then(|old| old.look)
                .filter(|(from, _)| Arc::ptr_eq(from, &loaded));
            kept.unwrap_or_else(|| (loaded.clone(), Look::new(&Arc::new(loaded.figure(&text)), |_| None)))
        });
        let warnings = look.iter().flat_map(|(loaded, _)| loaded.warnings.clone());
        let problems =
            fault_of(&font, &text.font, document, assets).into_iter().chain(warnings).map(|it| it.about(id)).collect();
        self.0.insert(id, Sign { text, font, look: look.clone(), problems });
        look.map(|(_, look)| look)
    }

    pub fn users_of(&self, fonts: &[AssetId]) -> impl Iterator<Item = RecordId> {
        self.0.iter().filter(|(_, sign)| fonts.contains(&sign.font.id())).map(|(id, _)| *id)
    }

    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        self.0.values().flat_map(|sign| sign.problems.clone())
    }
}
