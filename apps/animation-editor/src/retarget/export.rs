//! Writes the character with another model's clips, as `quintet retarget` does.

use engine_core::assets::{AssetId, AssetKind, AssetRef};
use engine_core::text::counted;
use shell::widgets::Choice;
use shell::{Pick, Workspace, icons};

use crate::rig::Rig;

/// Asks what is not known of the source, its clips and the file, and exports. `source` is a clip of the source.
pub fn ask(workspace: &mut Workspace, rig: &Rig, source: Option<AssetRef>) {
    let character = rig.graph.character.model.id;
    let mut played: Vec<_> = rig.graph.clips().map(|(clip, _)| clip.clone()).collect();
    played.sort();
    match source {
        Some(source) => ask_for_clips(workspace, &source, character, &played),
        None => workspace.choose_asset("Export the clips of", &[AssetKind::Model], move |workspace, source| {
            ask_for_clips(workspace, &source, character, &played);
        }),
    }
}

/// `played` are the clips of the graph.
fn ask_for_clips(workspace: &mut Workspace, source: &AssetRef, character: AssetId, played: &[AssetRef]) {
    let index = workspace.project.index();
    let model = source.id;
    let count = index.catalog.entry(model).map_or(0, |entry| index.parts(&entry.path, "clip").count());
    if count <= 1 {
        return ask_for_file(workspace, model, character, Vec::new());
    }
    let name_of = |clip: &AssetRef| clip.split_part().map(|(_, name)| name.to_owned());
    let choice = |value, label| Choice { value, icon: icons::FILM_STRIP, label, detail: String::new() };
    let mut choices = vec![choice(Vec::new(), format!("All {count} clips"))];
    let in_graph: Vec<_> = played.iter().filter(|clip| clip.id == model).filter_map(name_of).collect();
    if !in_graph.is_empty() {
        let label = format!("The {} that this graph plays", counted(in_graph.len(), "clip"));
        choices.push(choice(in_graph, label));
    }
    if let Some(name) = name_of(source) {
        choices.push(choice(vec![name], format!("Only {}", workspace.asset_name(source))));
    }
    let title = format!("Export which clips of {}?", workspace.asset_name(&model.into()));
    let then = move |workspace: &mut Workspace, names| ask_for_file(workspace, model, character, names);
    workspace.window.choose(Pick::new(title, choices, then));
}

/// With no `names`, every clip is exported.
fn ask_for_file(workspace: &mut Workspace, source: AssetId, character: AssetId, names: Vec<String>) {
    let [Some(from), Some(onto)] = [source, character].map(|id| workspace.catalog().file(id)) else {
        return workspace.window.warn("The model is no longer in the project");
    };
    let [from_name, onto_name] = [source, character].map(|id| workspace.asset_name(&id.into()));
    workspace.pick_output(&format!("{from_name} on {onto_name}"), ".glb", move |workspace, out| {
        let done = format!("Exported {}", workspace.project.short_path(&out));
        workspace.queue_export(out, done, move |out, progress| {
            authoring::export::retarget(&from, &onto, out, &names, progress)
        });
    });
}
