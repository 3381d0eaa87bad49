//! Adds materials and documents to the project.

use authoring::import::{Role, materials_from_textures};
use authoring::project::Operation;
use engine_core::assets::AssetKind;
use engine_core::document::Document;
use engine_core::text::counted;

use crate::Workspace;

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
