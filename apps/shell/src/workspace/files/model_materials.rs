//! Extracts a model's materials, and sets the files that stand for them.

use authoring::import::extract_materials;
use authoring::project::{Index, Operation, Scanner, folder_of};
use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind, AssetRef, Entry};
use engine_core::text::counted;

use crate::Workspace;
use crate::window::panel_ids;

const EXTRACT: &str = "Extract materials";

/// The name and the file of each material.
type Extracted = Vec<(String, AssetId)>;

/// Each model is planned once the last one's files are there, so that they share textures. All are done, or none.
fn extract_from_each(scanner: &mut Scanner, models: &[AssetId]) -> Result<(Operation, Extracted), Diagnostic> {
    let mut all = Operation::named(EXTRACT);
    let mut made = Extracted::new();
    let mut index = scanner.repair().0;
    let result = models.iter().try_for_each(|model| {
        let (operation, files) = extract_materials(&index, *model)?;
        index = operation.run(scanner)?;
        all.append(operation);
        made.extend(files);
        Ok(())
    });
    if let Err(problem) = result {
        all.reversed().run(scanner)?;
        return Err(problem);
    }
    Ok((all, made))
}

fn set_file(index: &Index, models: &[AssetId], name: String, file: Option<Entry>) -> Result<Operation, Diagnostic> {
    let verb = if file.is_some() { "Set" } else { "Clear" };
    let mut operation = Operation::named(format!("{verb} the file for {name}"));
    let files = [(name, file)];
    for model in models.iter().filter_map(|id| index.catalog.entry(*id)) {
        if let Some(handle) = index.handle_with_materials(&model.path, &files)
            && handle != index.handles[&model.path]
        {
            operation.set_handle(index, &handle)?;
        }
    }
    Ok(operation)
}

impl Workspace {
    /// Makes files of the models' own materials, which they then use, and shows them. A single model's first is opened.
    pub fn extract_materials(&mut self, models: Vec<AssetId>) {
        let is_single = models.len() == 1;
        let work = move |scanner: &mut Scanner| extract_from_each(scanner, &models);
        self.operate_where_keys_are(work, move |this, operation, made| {
            this.tell_of_extraction(operation, &made, is_single);
            let Some(first) = made.first().and_then(|(_, id)| this.catalog().entry(*id)).cloned() else { return };
            this.reveal(&first.path);
            if is_single {
                this.open_material(first.id);
            }
        });
    }

    /// Opens the file that stands for the material called `name`. If there is none, the model's are extracted first.
    pub fn edit_model_material(&mut self, model: AssetId, name: String) {
        let index = self.project.index();
        let links = index.catalog.entry(model).map(|model| index.material_links(&model.path)).unwrap_or_default();
        let link = links.iter().find(|(slot, link)| slot.is_some() && link.name == name);
        if let Some(file) = link.and_then(|(_, link)| link.entry(&index.catalog)) {
            return self.open_material(file.id);
        }
        let work = move |scanner: &mut Scanner| extract_from_each(scanner, &[model]);
        self.operate_where_keys_are(work, move |this, operation, made| {
            this.tell_of_extraction(operation, &made, true);
            if let Some((_, file)) = made.iter().find(|(own, _)| *own == name) {
                this.open_material(*file);
            }
        });
    }

    fn open_material(&mut self, id: AssetId) {
        let Some(file) = self.catalog().file(id) else { return };
        // Preview covers the inspector. Assets keeps the keys, so that Undo still reaches the files.
        if self.window.program.kind() == Some(AssetKind::Material) && self.window.last_clicked_is(panel_ids::PREVIEW) {
            self.window.show_panel(panel_ids::INSPECTOR);
            self.window.give_keys_to(panel_ids::ASSETS);
        }
        self.open_as(AssetKind::Material, file);
    }

    fn tell_of_extraction(&mut self, operation: &Operation, made: &Extracted, is_single: bool) {
        let is_material = |path: &&String| AssetKind::of(path) == Some(AssetKind::Material);
        let new: Vec<_> = operation.results.iter().filter(is_material).collect();
        if let Some(first) = new.first() {
            let folder = if is_single { folder_of(first) } else { folder_of(folder_of(first)) };
            self.window.tell(format!("Extracted {} to {folder}/", counted(new.len(), "material")));
        } else if made.is_empty() {
            self.window.warn("There is no model with materials to extract");
        }
    }

    /// Has `file` stand for the material called `name` in each of `models`. If it is unset, they use their own again.
    pub fn set_model_material(&mut self, models: Vec<AssetId>, name: String, file: &AssetRef) {
        if file.part.is_some() {
            let cause = format!("{} is inside a model; extract it to a file first", self.asset_name(file));
            return self.window.warn(cause);
        }
        let file = self.catalog().entry(file.id).cloned();
        let work = move |scanner: &mut Scanner| {
            let operation = set_file(&scanner.repair().0, &models, name, file)?;
            operation.run(scanner)?;
            Ok((operation, ()))
        };
        self.operate_where_keys_are(work, |_, _, ()| ());
    }
}
