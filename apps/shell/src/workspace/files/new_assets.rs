//! Adds materials and documents to the project.

use std::collections::BTreeMap;

use authoring::import::{Role, extract_materials, materials_from_textures};
use authoring::project::{Operation, Scanner};
use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::document::Document;
use engine_core::text::counted;

use crate::Workspace;

/// For each model, the file of each of its materials by name.
type ExtractedMaterials = BTreeMap<AssetId, BTreeMap<String, AssetId>>;

/// Each model is planned once the last one's files are there, so that they share textures. All are done, or none.
fn extract_from_each(scanner: &mut Scanner, models: &[AssetId]) -> Result<(Operation, ExtractedMaterials), Diagnostic> {
    let mut all = Operation::named("Extract materials");
    let mut made = ExtractedMaterials::new();
    let mut index = scanner.repair().0;
    let result = models.iter().try_for_each(|model| {
        let (operation, files) = extract_materials(&index, *model)?;
        index = operation.run(scanner)?;
        all.append(operation);
        made.insert(*model, files);
        Ok(())
    });
    if let Err(problem) = result {
        all.reversed().run(scanner)?;
        return Err(problem);
    }
    Ok((all, made))
}

impl Workspace {
    /// One texture goes to the editor. More, or a folder, become materials of their own.
    pub fn use_textures(&mut self, paths: Vec<String>) {
        match &paths[..] {
            [only] if let Some(entry) = self.catalog().at(only) => self.window.assets_to_use.push(entry.id.into()),
            _ if paths.iter().any(|path| self.catalog().at(path).is_none() || Role::of(path).is_some()) => {
                self.make_materials(paths)
            }
            _ => {}
        }
    }

    pub(crate) fn make_materials(&mut self, paths: Vec<String>) {
        self.operate_for(
            move |index| materials_from_textures(index, &paths),
            |this, _, made| {
                this.window.tell(format!("Made {}", counted(made.len(), "material")));
                let files: Vec<_> = made.iter().filter_map(|id| this.catalog().file(*id)).take(8).collect();
                if this.window.program.kind() == Some(AssetKind::Material) {
                    for file in files {
                        this.open(file);
                    }
                } else if let Some(path) = files.first().and_then(|file| this.catalog().relative(file)) {
                    this.reveal(&path);
                }
            },
        );
    }

    /// Makes files of the models' own materials. An edit that `then` makes is part of the same undo step.
    pub fn extract_materials(
        &mut self,
        models: Vec<AssetId>,
        then: impl FnOnce(&mut Self, ExtractedMaterials) + 'static,
    ) {
        self.operate_with(
            move |scanner| extract_from_each(scanner, &models),
            |this, operation, made| {
                let new =
                    operation.results.iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Material)).count();
                if new > 0 {
                    this.window.tell(format!("Extracted {} to materials/", counted(new, "material")));
                }
                then(this, made);
            },
        );
    }

    /// Adds a document to the project beside the open one, and opens it.
    pub fn create_beside(&mut self, name: &str, document: &Document) {
        let own = self.tab.document.path().and_then(|file| self.catalog().relative(file)).unwrap_or_default();
        let file_name = format!("{name}{}", document.format().kind().suffixes()[0]);
        let path = authoring::project::joined(authoring::project::folder_of(&own), &file_name);
        let text = document.to_ron();
        self.operate(
            move |index| Operation::create(index, &path, Some(text.as_bytes())),
            |this, operation| {
                for path in &operation.results {
                    this.open(this.project.index().file(path));
                }
            },
        );
    }
}
