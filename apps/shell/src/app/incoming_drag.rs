//! Drags that begin in another window.

use std::path::PathBuf;

use egui::{DragAndDrop, Event, PointerButton, RawInput};

use crate::ui::drag::x11;
use crate::{DraggedAssets, Workspace};

/// Makes this project's assets, dragged in from another window, look like a drag that began in this one.
#[derive(Default)]
pub struct IncomingDrag {
    pointer: Option<x11::Pointer>,
    is_offered: bool,
    dropped: Vec<PathBuf>,
}

impl IncomingDrag {
    pub fn translate(&mut self, input: &mut RawInput, workspace: &Workspace) {
        let ctx = &workspace.window.ctx;
        let dropped = input.dropped_files.iter().map(|file| file.path().to_owned());
        let mut files: Vec<_> = std::mem::take(&mut self.dropped).into_iter().chain(dropped).collect();
        let is_dropped = !files.is_empty();
        files.extend(input.hovered_files.iter().filter_map(|file| file.path.clone()));
        let mut seen = rustc_hash::FxHashSet::default();
        files.retain(|file| seen.insert(file.clone()));
        let assets = workspace.project.assets_among(&files);
        let is_ours = !assets.is_empty()
            && workspace.window.is_open
            && !matches!(&files[..], [only] if workspace.would_open(only));
        let pos = if is_ours { self.pointer_in(input, ctx.pixels_per_point()) } else { None };
        let Some(pos) = pos else {
            if std::mem::take(&mut self.is_offered) {
                DragAndDrop::clear_payload(ctx);
                input.events.push(Event::PointerGone);
            }
            // So that files which must be imported first still land where they were dropped.
            if is_dropped && let Some(pos) = self.pointer_in(input, ctx.pixels_per_point()) {
                input.events.push(Event::PointerMoved(pos));
            }
            return;
        };
        input.dropped_files.clear();
        input.events.push(Event::PointerMoved(pos));
        ctx.request_repaint_after(std::time::Duration::from_millis(20));
        if !self.is_offered {
            // Targets get one frame to see the drag before they see it dropped.
            let paths = files.iter().filter_map(|file| workspace.catalog().relative(file)).collect();
            DragAndDrop::set_payload(ctx, DraggedAssets { assets, paths });
            self.is_offered = true;
            self.dropped = if is_dropped { files } else { Vec::new() };
        } else if is_dropped {
            input.events.push(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed: false,
                modifiers: egui::Modifiers::NONE,
            });
            self.is_offered = false;
        }
    }

    /// The window gets no pointer events during another's drag, so the desktop is asked.
    fn pointer_in(&mut self, input: &RawInput, pixels_per_point: f32) -> Option<egui::Pos2> {
        let window = input.viewport().inner_rect?;
        if self.pointer.is_none() {
            self.pointer = x11::Pointer::connect();
        }
        Some(self.pointer.as_ref()?.position()? / pixels_per_point - window.min.to_vec2())
    }
}
