//! Adds materials and documents to the project.

use authoring::import::{Role, materials_from_textures};
use authoring::project::{Index, Operation};
use engine_core::Diagnostic;
use engine_core::animation::{self, components::Character};
use engine_core::assets::AssetKind;
use engine_core::document::Document;
use engine_core::text::counted;

use crate::Workspace;
use crate::services::jobs::LONGEST_WAIT_FOR_A_FILE;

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

    /// Opens the document that `plan` makes in the folder that Assets shows. What is typed next is its name.
    ///
    /// `plan` is given that folder, and returns the document's path.
    pub fn create_in_shown_folder(
        &mut self,
        plan: impl FnOnce(&Index, &str) -> Result<(Operation, String), Diagnostic> + Send + 'static,
    ) {
        let folder = self.project.browser.folder().to_owned();
        self.operate_for(
            move |index| plan(index, &folder),
            |this, _, path| {
                this.open(this.project.index().file(&path));
                this.reveal(&path);
                this.project.start_renaming();
            },
        );
        self.services.jobs.hold_keys_for(LONGEST_WAIT_FOR_A_FILE);
    }

    /// Makes a graph beside the model that Assets has selected, with that model as its character, and opens it.
    pub(crate) fn make_graph_for_focused_model(&mut self) {
        let Some(model) = self.project.browser.focus().and_then(|path| self.catalog().at(path)).cloned() else {
            return;
        };
        let mut graph = animation::blank();
        let characters: Vec<_> = graph.all::<Character>().collect();
        for (id, mut character) in characters {
            character.model = model.id.into();
            let record = graph.record(id).map(|record| record.clone().with_component(&character));
            graph.replace(id, record);
        }
        graph.asset_paths.insert(model.id, model.path.clone());
        self.create_beside_path(&model.path, AssetKind::title(&model.path), &graph);
    }

    /// Adds a document to the project beside the open one, and opens it.
    pub fn create_beside(&mut self, name: &str, document: &Document) {
        let own = self.tab.document.path().and_then(|file| self.catalog().relative(file)).unwrap_or_default();
        self.create_beside_path(&own, name, document);
    }

    fn create_beside_path(&mut self, neighbour: &str, name: &str, document: &Document) {
        let file_name = format!("{name}{}", document.format().kind().suffixes()[0]);
        let path = authoring::project::joined(authoring::project::folder_of(neighbour), &file_name);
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
