//! Navigation volumes and links, and the mark of what must be reachable.

mod agents;
mod link;
mod volume;

use engine_core::level::MustBeReachable;
pub use link::EDITOR as LINK;
use shell::icons;
pub use volume::EDITOR as VOLUME;

use super::editor::ComponentEditor;

pub const MARK: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<MustBeReachable>(),
    icon: |_, _| Some(icons::TARGET),
    ..ComponentEditor::PLAIN
};
