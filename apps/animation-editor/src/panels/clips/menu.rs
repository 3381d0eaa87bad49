//! The names of the Clips panel's commands, and the menu of the right button.

use egui::Ui;
use shell::{ActionName, Workspace, named};

pub const ADD: ActionName = named("add_selected_clips", "Add the clips to the graph");
pub const CUT: ActionName = named("cut_part_of_clip", "Cut a part…");
pub const MIRROR: ActionName = named("make_mirrored_clips", "Make mirrored copies");
pub const LOOP: ActionName = named("close_loops", "Close the loop");
pub const IN_PLACE: ActionName = named("play_in_place", "Take out root motion");
pub const SETTINGS: ActionName = named("show_clip_settings", "Clip settings…");
pub const DELETE: ActionName = named("delete_clip_copies", "Delete the cuts and copies");
pub const REVEAL: ActionName = named("show_file_of_clip", "Show the clip's file");
pub const SELECT_ALL: ActionName = named("select_all_clips", "Select all clips");
pub const DESELECT: ActionName = named("deselect_clips", "Deselect the clips");

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    ui.set_min_width(220.0);
    for (number, group) in
        [&[ADD][..], &[CUT, MIRROR, LOOP, IN_PLACE, SETTINGS], &[DELETE, REVEAL]].into_iter().enumerate()
    {
        if number > 0 {
            ui.separator();
        }
        for action in group {
            workspace.menu_item(ui, action.id);
        }
    }
}
