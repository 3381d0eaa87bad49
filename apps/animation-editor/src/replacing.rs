//! Gives a state or a node another clip. A state whose name nobody typed takes that of the new clip.

use authoring::tree::Names;
use authoring::{EditError, Transaction};
use engine_core::animation::components::State;
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use shell::Workspace;

use crate::ops::{self, NamedClip};
use crate::rig;

/// What a new, empty state is called.
pub const EMPTY_STATE: &str = "State";

/// `node` is a clip node, a sample or one of a picker's clips.
pub fn replace_clip(workspace: &mut Workspace, node: RecordId, new: &NamedClip) {
    let old_clip = clip_name(workspace, node);
    let namesake = state_named_after(workspace, node).map(|state| (state, rig::name(&workspace.tab.document, state)));
    workspace.edit(&format!("Play {}", new.1), |tx| {
        ops::replace_clip(tx, node, &old_clip, new)?;
        match &namesake {
            Some((state, _)) => name_after(tx, *state, &new.1),
            None => Ok(()),
        }
    });
    if let Some((state, old_name)) = namesake {
        tell_of_new_name(workspace, state, &old_name);
    }
}

/// Has a state that has a tree, or nothing, play only this clip.
pub fn replace_motion(workspace: &mut Workspace, state: RecordId, new: &NamedClip) {
    let had_tree = has_tree(&workspace.tab.document, state);
    let name = rig::name(&workspace.tab.document, state);
    let made = workspace.edit(&format!("Play {}", new.1), |tx| {
        if is_made_from(&name, EMPTY_STATE) {
            name_after(tx, state, &new.1)?;
        }
        ops::replace_motion(tx, state, new)
    });
    if had_tree && made.is_some() {
        workspace.window.tell(format!("{name} now plays {}. Its old nodes are still inside it", new.1));
    }
    tell_of_new_name(workspace, state, &name);
}

pub fn has_tree(document: &Document, state: RecordId) -> bool {
    document.component::<State>(state).is_some_and(|state| document.record(state.motion).is_some())
}

/// The state that plays only the clip of `node`, if it has that clip's name.
pub fn state_named_after(workspace: &Workspace, node: RecordId) -> Option<RecordId> {
    let document = &workspace.tab.document;
    let state = document.record(node)?.parent()?;
    let plays_it = document.component::<State>(state)?.motion == node;
    (plays_it && is_made_from(&rig::name(document, state), &clip_name(workspace, node))).then_some(state)
}

fn clip_name(workspace: &Workspace, node: RecordId) -> String {
    rig::clip_of(&workspace.tab.document, node).map(|clip| workspace.asset_name(&clip)).unwrap_or_default()
}

/// Whether `name` is `stem`, or that with the number that tells two of a name apart.
fn is_made_from(name: &str, stem: &str) -> bool {
    name == stem || name.rsplit_once(' ').is_some_and(|(start, number)| start == stem && number.parse::<u32>().is_ok())
}

fn name_after(tx: &mut Transaction, state: RecordId, clip: &str) -> Result<(), EditError> {
    if is_made_from(&rig::name(tx.document(), state), clip) {
        return Ok(());
    }
    let hierarchy = Hierarchy::new(tx.document());
    let name = Names::default().fresh(tx.document(), &hierarchy, hierarchy.parent(state), clip);
    tx.change(state, |record| record.with_name(&name))
}

fn tell_of_new_name(workspace: &mut Workspace, state: RecordId, old: &str) {
    let new = rig::name(&workspace.tab.document, state);
    if new != old {
        workspace.window.tell(format!("The state {old} is now named {new}. A game that reads its name must follow"));
    }
}
