//! Which stack of effects is being edited.

use authoring::{EditError, Transaction};
use engine_core::document::RecordId;
use engine_core::font::{Bake, GlyphEffect};
use shell::Workspace;

/// The font's own stack, or that of one of its styles.
#[derive(Clone, Copy)]
pub struct Target {
    pub font: RecordId,
    pub style: Option<usize>,
}

impl Target {
    /// What its glyphs are baked with.
    pub fn settings(self, font: &Bake) -> Bake {
        match self.style.and_then(|style| font.styles.get(style)) {
            Some(style) => font.in_style(style),
            None => font.clone(),
        }
    }

    /// A style that had the font's effects gets a copy of its own.
    pub fn change(self, tx: &mut Transaction, change: impl FnOnce(&mut Vec<GlyphEffect>)) -> Result<(), EditError> {
        tx.update(self.font, |bake: &mut Bake| match self.style.and_then(|style| bake.styles.get_mut(style)) {
            Some(style) => change(style.effects.get_or_insert_with(|| bake.effects.clone())),
            None => change(&mut bake.effects),
        })
    }

    /// As one undo step.
    pub fn edit(self, workspace: &mut Workspace, label: &str, change: impl FnOnce(&mut Vec<GlyphEffect>)) {
        workspace.edit(label, |tx| self.change(tx, change));
    }
}
