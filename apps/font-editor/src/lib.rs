//! The font-atlas editor.

mod actions;
mod atlas;
mod commands;
mod model;
mod panels;
#[cfg(test)]
mod tests;

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::font::FontData;
use engine_core::text::counted;
use shell::inspector::Inspector;
use shell::{Action, ActionName, Editor, Layout, Panel, Program, Workspace, icons};

use crate::atlas::Atlas;
use crate::model::Model;
use crate::panels::{BakeForm, GlyphTable, KerningTable, Sample, Slicer};

pub fn main() -> std::process::ExitCode {
    shell::run::<FontEditor>()
}

#[derive(Default)]
pub struct FontEditor {
    model: Model,
    atlas: Atlas,
    slicer: Slicer,
    bake: BakeForm,
    glyphs: GlyphTable,
    kerning: KerningTable,
    sample: Sample,
    strings: panels::strings::Strings,
    looks: panels::looks::Looks,
    inspector: Inspector,
}

impl Editor for FontEditor {
    const PROGRAM: Program = Program {
        name: "quintet-font",
        title: "Quintet Font Editor",
        blank: Some(|| FontData::default().to_document()),
        gestures: &[
            ("Drag with the Draw tool", "Draw a box"),
            ("Double-click ink", "Box it"),
            ("Drag a box, or its edge", "Move or resize the selected"),
            ("Arrows; with Ctrl", "Nudge; resize"),
            ("Drag a guide's tag", "Change offset, advance, baseline or line height"),
            ("Drag a letter in Sample", "Kern it"),
            ("Middle or right drag; wheel", "Pan; zoom"),
        ],
    };

    const PANELS: &'static [Panel<Self>] = &[
        Panel {
            id: "panel.atlas",
            title: "Atlas",
            icon: icons::SQUARES_FOUR,
            edits_selection: true,
            show: |editor, workspace, ui| editor.atlas.show(ui, workspace, &mut editor.model),
        },
        Panel {
            id: "panel.glyphs",
            title: "Glyphs",
            icon: icons::TABLE,
            edits_selection: true,
            show: |editor, workspace, ui| editor.glyphs.show(ui, workspace, &editor.model),
        },
        Panel {
            id: "panel.kerning",
            title: "Kerning",
            icon: icons::ARROWS_IN_LINE_HORIZONTAL,
            edits_selection: true,
            show: |editor, workspace, ui| editor.kerning.show(ui, workspace, &editor.model),
        },
        Panel {
            id: "panel.strings",
            title: "Strings",
            icon: icons::TRANSLATE,
            edits_selection: false,
            show: |editor, workspace, ui| {
                if let Some(text) = editor.strings.show(ui, workspace, &editor.model) {
                    editor.sample.text.text = text.text;
                    editor.sample.text.language = text.language;
                    workspace.window.show_panel("panel.sample");
                }
            },
        },
        Panel {
            id: "panel.sample",
            title: "Sample",
            icon: icons::TEXT_AA,
            edits_selection: false,
            show: |editor, workspace, ui| editor.sample.show_flat(ui, workspace, &editor.model),
        },
        Panel {
            id: "panel.viewport",
            title: "Viewport",
            icon: icons::PERSPECTIVE,
            edits_selection: false,
            show: |editor, workspace, ui| editor.sample.show_in_space(ui, workspace, &editor.model),
        },
        Panel {
            id: "panel.slice",
            title: "Slice",
            icon: icons::KNIFE,
            edits_selection: false,
            show: |editor, workspace, ui| editor.slicer.show(ui, workspace, &mut editor.model),
        },
        Panel {
            id: "panel.bake",
            title: "Bake",
            icon: icons::FIRE,
            edits_selection: false,
            show: |editor, workspace, ui| editor.bake.show(ui, workspace, &editor.model),
        },
        Panel {
            id: "panel.looks",
            title: "Looks",
            icon: icons::PAINT_BRUSH,
            edits_selection: false,
            show: |editor, workspace, ui| editor.looks.show(ui, workspace, &editor.model),
        },
        Panel {
            id: "panel.inspector",
            title: "Inspector",
            icon: icons::SLIDERS_HORIZONTAL,
            edits_selection: true,
            show: |editor, workspace, ui| panels::show_inspector(ui, workspace, &editor.model, &mut editor.inspector),
        },
    ];

    fn layout() -> Layout {
        let main = Layout::tabs(&["panel.atlas"])
            .beside(0.58, Layout::tabs(&["panel.glyphs", "panel.kerning", "panel.strings"]));
        let right = Layout::tabs(&["panel.slice", "panel.bake", "panel.looks"])
            .above(0.5, Layout::tabs(&["panel.inspector", "panel.preview", "panel.history"]));
        main.above(0.66, Layout::tabs(&["panel.sample", "panel.viewport", "panel.assets", "panel.problems"]))
            .beside(0.78, right)
    }

    fn actions() -> Vec<Action<Self>> {
        actions::all()
    }

    fn new(workspace: &mut Workspace) -> Self {
        let mut editor = Self { sample: Sample::recalled(workspace), ..Self::default() };
        editor.sync(workspace);
        editor.show_source_panel(workspace);
        editor
    }

    fn sync(&mut self, workspace: &mut Workspace) {
        self.model.sync(workspace);
        self.strings.sync(workspace, &self.model);
    }

    fn resume(&mut self, workspace: &mut Workspace) {
        self.show_source_panel(workspace);
    }

    fn problems(&self) -> &[Diagnostic] {
        &self.strings.problems
    }

    fn remedy(&self, workspace: &Workspace, problem: &Diagnostic) -> Option<ActionName> {
        let is_own = problem.path == model::file_of(workspace);
        (is_own && problem.message.contains("no typeface has")).then_some(actions::ADD_FALLBACK)
    }

    fn status(&self, workspace: &Workspace) -> String {
        let data = &self.model.data;
        let selected = match workspace.tab.selection.len() {
            0 => String::new(),
            count => format!("{count} selected  ·  "),
        };
        format!("{selected}{}  ·  {}", counted(data.glyphs.len(), "glyph"), counted(data.pairs.len(), "kerning pair"))
    }

    fn use_asset(&mut self, workspace: &mut Workspace, asset: &AssetRef) {
        match workspace.catalog().kind_of(asset) {
            Some(AssetKind::Texture) => self.add_page(workspace, asset),
            Some(AssetKind::Typeface) => commands::use_typeface(workspace, self.model.data.id, asset, ""),
            _ => workspace.window.warn("Only images and typefaces have a use in a font"),
        }
    }

    fn remember(&self, workspace: &mut Workspace) {
        self.sample.remember(workspace);
    }
}

impl FontEditor {
    /// Each letter of Sample, line by line from the left, with its place in the window.
    #[doc(hidden)]
    pub fn sample_letters(&self) -> Vec<(char, egui::Rect)> {
        self.sample.cells().into_iter().map(|(cell, rect)| (cell.character, rect)).collect()
    }

    #[doc(hidden)]
    pub fn sample_text(&mut self) -> &mut engine_core::font::Text {
        &mut self.sample.text
    }

    /// How many glyphs and pairs have been read, searched or drawn since the last call.
    #[doc(hidden)]
    pub fn take_visits(&self) -> usize {
        self.model.visits.take()
    }

    /// Brings forward the panel that this font's glyphs come from.
    fn show_source_panel(&self, workspace: &mut Workspace) {
        workspace.window.show_panel(if self.model.bake(workspace).is_some() {
            "panel.bake"
        } else if self.model.data.font.pages.is_empty() {
            "panel.assets"
        } else {
            "panel.slice"
        });
    }
}
