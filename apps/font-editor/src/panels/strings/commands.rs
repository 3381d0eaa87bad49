//! Adding a table, and exporting the shaped strings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use authoring::font::bake::looks::can_join;
use authoring::font::coverage;
use authoring::font::export::Variant;
use authoring::font::preshaped::{self, Preshaping};
use authoring::strings::ENDINGS;
use engine_core::Diagnostic;
use engine_core::font::{FontData, Glyph};
use shell::widgets::Choice;
use shell::{Pick, Workspace, icons};

use super::Strings;
use crate::model::{Model, file_of};

impl Strings {
    pub fn export(&self, workspace: &mut Workspace) {
        let width = self.width;
        workspace.pick_export(".fnt", move |workspace, out| {
            workspace.catch_up_with_bake(move |workspace, is_current| {
                if is_current {
                    export_to(workspace, out, width);
                }
            });
        });
    }
}

fn export_to(workspace: &mut Workspace, out: PathBuf, width: Option<f32>) {
    let data = FontData::of(&workspace.tab.document);
    let paths = coverage::paths_of(&workspace.tab.document);
    let index = workspace.project.index();
    let file = file_of(workspace);
    let unsaved = workspace.tab.document.generated.of_all(&data, &index);
    if let Some(warning) = authoring::export::unsettled(&workspace.tab.document, &file) {
        workspace.report(&warning);
    }
    let [font, folder] = [&out, &preshaped::folder_for(&out)].map(|path| workspace.project.short_path(path));
    workspace.queue_export(out, format!("Exported {font} and {folder}"), move |out, progress| {
        let catalog = &index.catalog;
        let preshaping = Preshaping { data: &data, source: &file, catalog, unsaved: &unsaved, paths: &paths, width };
        let mut warnings = preshaping.export(out, Variant::Text, progress)?;
        if data.glyphs.iter().any(|(_, glyph)| cuts_its_joins(glyph)) {
            let cause = "a BMFont draws each letter whole, so its outlines and shadows cut across the joins; \
                export the font without them too, and draw that text on top";
            warnings.push(Diagnostic::warning(&file, cause));
        }
        Ok(warnings)
    });
}

/// Whether an exported letter joins its neighbours, and has effects that should lie behind those.
fn cuts_its_joins(glyph: &Glyph) -> bool {
    glyph.style.is_empty() && !glyph.fronts.is_empty() && glyph.character.0.chars().any(can_join)
}

/// Offers the project's tables, and the folders that hold some.
pub fn pick_table(workspace: &mut Workspace, model: &Model) {
    let index = workspace.project.index();
    let named = model.bake(workspace).map(|bake| bake.strings).unwrap_or_default();
    let mut offered = BTreeMap::new();
    for path in index.files.keys().filter(|path| ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending))) {
        offered.insert(path.as_str(), icons::FILE_TEXT);
        offered.extend(path.match_indices('/').map(|(end, _)| (&path[..end], icons::FOLDER)));
    }
    offered.retain(|path, _| !named.iter().any(|own| Path::new(path).starts_with(own)));
    if offered.is_empty() {
        return workspace.window.warn(format!("The project has no more files that end in {}", ENDINGS.join(" ")));
    }
    let choice = |(path, icon): (&str, _)| Choice {
        value: path.to_owned(),
        icon,
        label: path.to_owned(),
        detail: String::new(),
    };
    let add = |workspace: &mut Workspace, path: String| workspace.add_string_tables(vec![path]);
    workspace.window.choose(Pick::new(
        "Add which string table, or folder of them?",
        offered.into_iter().map(choice).collect(),
        add,
    ));
}
