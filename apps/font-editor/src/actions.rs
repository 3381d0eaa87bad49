//! The commands in the menus and the palette, with their keys.

use authoring::font::export::Variant;
use egui::Key;
use shell::keys::*;
use shell::named;
use shell::{Subject, Workspace, icons};

use crate::model::active_glyph;
use crate::{FontEditor, commands};

type Action = shell::Action<FontEditor>;
type Run = fn(&mut FontEditor, &mut Workspace);

pub const ADD_FALLBACK: shell::ActionName = named("add_fallback", "Add a fallback…");

pub fn all() -> Vec<Action> {
    [exports(), edit(), glyph(), font(), view()].into_iter().flatten().collect()
}

fn exports() -> Vec<Action> {
    let export = |label, variant, ending| {
        Action::new("File", label, icons::EXPORT, move |_, workspace| commands::export(workspace, variant, ending))
    };
    vec![
        export(named("export_bmfont_text", "Export BMFont text…"), Variant::Text, ".fnt")
            .key(CTRL, Key::E)
            .while_typing()
            .group(),
        export(named("export_bmfont_xml", "Export BMFont XML…"), Variant::Xml, ".xml"),
        export(named("export_bmfont_binary", "Export BMFont binary…"), Variant::Binary, ".fnt"),
        export(named("export_bmfont_json", "Export BMFont JSON…"), Variant::Json, ".json"),
        export(named("export_msdf_json", "Export msdf-atlas-gen JSON…"), Variant::AtlasJson, ".json"),
        Action::new(
            "File",
            named("export_shaped_strings", "Export shaped strings…"),
            icons::TRANSLATE,
            |editor, workspace| editor.strings.export(workspace),
        )
        .when(|editor, workspace| editor.model.bake(workspace).is_some_and(|bake| !bake.strings.is_empty())),
    ]
}

fn edit() -> Vec<Action> {
    let action = |label, icon, run: Run| Action::new("Edit", label, icon, run).acting_on(Subject::Selection);
    vec![
        action(named("copy", "Copy"), icons::COPY, FontEditor::copy).key(CTRL, Key::C).on_selection().group(),
        action(named("paste", "Paste"), icons::CLIPBOARD, FontEditor::paste).key(CTRL, Key::V),
        action(named("duplicate", "Duplicate"), icons::COPY_SIMPLE, FontEditor::duplicate)
            .key(CTRL, Key::D)
            .on_selection(),
        action(named("delete", "Delete"), icons::TRASH, FontEditor::delete).key(PLAIN, Key::Delete).on_selection(),
        action(named("select_all", "Select all"), icons::SELECTION_ALL, |editor, workspace| {
            if workspace.window.has_keys("panel.kerning") {
                workspace.tab.selection.set(editor.kerning.listed());
            } else if workspace.window.has_keys("panel.glyphs") {
                workspace.tab.selection.set(editor.glyphs.listed());
            } else {
                workspace.tab.selection.set(editor.model.on_page().map(|(id, _)| *id));
            }
        })
        .key(CTRL, Key::A)
        .group(),
        action(named("deselect", "Deselect"), icons::SELECTION_SLASH, |_, workspace| workspace.tab.selection.clear())
            .key(PLAIN, Key::Escape)
            .on_selection(),
    ]
}

fn glyph() -> Vec<Action> {
    let action = |label, icon, run: Run| {
        Action::new("Glyph", label, icon, run).on_selection().when(|_, workspace| active_glyph(workspace).is_some())
    };
    let tool = |label, icon, key, draws: bool| {
        Action::new("Glyph", label, icon, move |editor, _| editor.atlas.draws = draws)
            .key(PLAIN, key)
            .checked(move |editor, _| editor.atlas.draws == draws)
    };
    vec![
        tool(named("select_boxes", "Select boxes"), icons::CURSOR, Key::V, false),
        tool(named("draw_boxes", "Draw boxes"), icons::BOUNDING_BOX, Key::D, true),
        Action::new("Glyph", named("type_characters", "Type characters"), icons::KEYBOARD, |editor, workspace| {
            editor.atlas.start_typing(workspace, &editor.model)
        })
        .key(PLAIN, Key::T)
        .key(PLAIN, Key::F2)
        .when(|editor, _| editor.model.on_page().next().is_some())
        .checked(|editor, _| editor.atlas.is_typing)
        .group(),
        action(named("skip_this_box", "Skip this box"), icons::ARROW_LINE_RIGHT, |editor, workspace| {
            editor.shift(workspace, true)
        })
        .key(PLAIN, Key::CloseBracket),
        action(named("skip_this_character", "Skip this character"), icons::ARROW_LINE_LEFT, |editor, workspace| {
            editor.shift(workspace, false)
        })
        .key(PLAIN, Key::OpenBracket),
        action(named("shrink_to_ink", "Shrink to ink"), icons::ARROWS_IN, |editor, workspace| {
            editor.fit_to_ink(workspace, false)
        })
        .key(PLAIN, Key::S)
        .group(),
        action(named("fit_to_ink", "Fit to ink"), icons::ARROWS_OUT, |editor, workspace| {
            editor.fit_to_ink(workspace, true)
        })
        .key(SHIFT, Key::S),
        action(
            named("estimate_offset_and_advance", "Estimate offset and advance"),
            icons::MAGIC_WAND,
            FontEditor::estimate_metrics,
        ),
        Action::new("Glyph", named("add_space", "Add a space"), icons::SELECTION, FontEditor::add_space)
            .when(|editor, _| editor.model.data.glyph(&' '.into()).is_none()),
    ]
}

fn font() -> Vec<Action> {
    let action =
        |label, icon, run: Run| Action::new("Font", label, icon, run).when(|editor, _| !editor.model.sheets.is_empty());
    vec![
        action(named("bake_font", "Bake the font"), icons::FIRE, |_, workspace| workspace.bake_font())
            .key(PLAIN, Key::F5)
            .while_typing()
            .when(|editor, workspace| editor.model.bake(workspace).is_some_and(|bake| bake.typeface.is_set())),
        Action::new(
            "Font",
            named("use_installed_font", "Bake from an installed font…"),
            icons::DESKTOP,
            FontEditor::use_installed_font,
        ),
        action(ADD_FALLBACK, icons::STACK_PLUS, FontEditor::add_fallback)
            .when(|editor, workspace| editor.model.bake(workspace).is_some()),
        action(named("capitals", "Capitals for lower case"), icons::TEXT_A_UNDERLINE, FontEditor::switch_capitals)
            .checked(|editor, _| editor.model.data.font.capitals)
            .group(),
        action(named("suggest_kerning", "Suggest kerning"), icons::MAGIC_WAND, FontEditor::suggest_kerning),
        action(named("add_string_table", "Add a string table…"), icons::TRANSLATE, |editor, workspace| {
            crate::panels::strings::pick_table(workspace, &editor.model)
        })
        .when(|editor, workspace| editor.model.bake(workspace).is_some()),
        action(named("check_against_text", "Check against a text…"), icons::LIST_CHECKS, |_, workspace| {
            commands::pick_text_to_cover(workspace)
        }),
        action(named("repack_glyphs", "Repack the glyphs"), icons::PACKAGE, FontEditor::repack)
            .when(|editor, workspace| !editor.model.sheets.is_empty() && workspace.catalog().root() != "")
            .group(),
        action(named("remove_page", "Remove the page"), icons::FILE_MINUS, FontEditor::remove_page),
    ]
}

fn view() -> Vec<Action> {
    let action = |label, icon, run: Run| Action::new("View", label, icon, run);
    vec![
        action(named("frame_selection", "Frame the selection"), icons::FRAME_CORNERS, |editor, workspace| {
            editor.atlas.frame(workspace, &editor.model)
        })
        .key(PLAIN, Key::F),
        action(named("frame_everything", "Frame everything"), icons::CORNERS_OUT, |editor, _| {
            editor.atlas.canvas.fit()
        })
        .key(PLAIN, Key::Home),
        action(named("grid", "Grid"), icons::GRID_FOUR, |editor, _| editor.atlas.hides_grid ^= true)
            .key(PLAIN, Key::G)
            .checked(|editor, _| !editor.atlas.hides_grid),
    ]
}
