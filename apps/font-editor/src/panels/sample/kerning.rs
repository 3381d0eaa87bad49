//! Kerning a letter of the sample by dragging it.

use authoring::font::kern;
use authoring::{EditError, Transaction};
use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Response, StrokeKind, Ui};
use engine_core::document::{Record, RecordId};
use engine_core::font::{FontData, Glyph, Kerning, Letter};
use shell::{Workspace, theme, widgets};

use super::layout::Cell;
use crate::model::Model;

/// A press that moves no further than this many points is a click. egui's own limit would swallow a fine adjustment.
const CLICK_DISTANCE: f32 = 1.5;
/// A shaped font is laid out in fractions of a pixel. Any other is kept to whole ones, as BMFont needs.
const SHAPED_STEPS_TO_A_PIXEL: f32 = 10.0;

/// The letter that a dragged one is kerned against. It stays where it is in the window.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub cell: usize,
    pub is_on_right: bool,
    /// Where its side that faces away from the dragged letter was in the window.
    pub edge: f32,
}

/// A letter that the pointer holds.
pub struct KernDrag {
    /// The pair's record and its value when the drag began. It may be yet to be added.
    pair: (RecordId, Kerning),
    pub anchor: Anchor,
    press: Pos2,
    has_moved: bool,
}

/// The code that a letter is kerned as, which is that of a capital or the fallback if one stands in for it.
fn kerned_as(cell: &Cell, data: &FontData, workspace: &Workspace) -> i32 {
    let own = cell.character as i32;
    if data.glyph(&cell.character.into()).is_some() {
        return own;
    }
    let shown = workspace.tab.document.component::<Glyph>(cell.record);
    shown.and_then(|glyph| glyph.character.code()).unwrap_or(if cell.character.is_whitespace() { 32 } else { own })
}

/// The record of a pair, or one that could be added for it.
fn pair_of(codes: [i32; 2], data: &FontData, workspace: &Workspace) -> (RecordId, Kerning) {
    if let Some(known) = kern::find(data, codes) {
        return known.clone();
    }
    let [first, second] = codes.map(Letter::from_code);
    let (id, pair) = Kerning { first, second, ..Kerning::default() }.with_id();
    // An id made from characters may be held by a pair that has since been given others.
    (if workspace.tab.document.record(id).is_some() { RecordId::random() } else { id }, pair)
}

/// Zero removes a pair, unless the next bake would bring it back.
fn set_amount(tx: &mut Transaction, (id, pair): &(RecordId, Kerning), amount: f32) -> Result<(), EditError> {
    if amount == 0.0 && pair.baked.is_none() {
        tx.remove(*id);
    } else if tx.document().record(*id).is_some() {
        tx.update(*id, |pair: &mut Kerning| pair.amount = amount)?;
    } else {
        tx.insert(*id, Record::default().with_component(&Kerning { amount, ..pair.clone() }));
    }
    Ok(())
}

/// The sample's letters as they lie in the window.
pub struct Letters<'a> {
    pub cells: &'a [(Cell, Rect)],
    /// Points to a pixel of the font.
    pub zoom: f32,
    pub response: &'a Response,
}

impl Letters<'_> {
    fn under(&self, pointer: Option<Pos2>) -> Option<usize> {
        let pointer = pointer?;
        self.cells.iter().rposition(|(_, rect)| rect.contains(pointer))
    }

    /// The letter that is read before this one, if its line has one.
    fn anchor_of(&self, number: usize) -> Option<Anchor> {
        let dragged = &self.cells[number].0;
        let is_on_right = dragged.is_rtl;
        let cell = if is_on_right { number + 1 } else { number.checked_sub(1)? };
        let (neighbour, rect) = self.cells.get(cell)?;
        if neighbour.line != dragged.line {
            return None;
        }
        Some(Anchor { cell, is_on_right, edge: if is_on_right { rect.right() } else { rect.left() } })
    }

    /// The pair that dragging the cell with this number changes.
    fn pair_at(&self, number: usize, workspace: &Workspace, model: &Model) -> Option<(RecordId, Kerning)> {
        let other = self.anchor_of(number)?.cell;
        let [first, second] = [number.min(other), number.max(other)].map(|number| &self.cells[number].0);
        Some(pair_of([first, second].map(|cell| kerned_as(cell, &model.data, workspace)), &model.data, workspace))
    }

    /// A click selects a letter's glyph, and a drag kerns it against the one that is read before it.
    pub fn follow_pointer(&self, ui: &Ui, drag: &mut Option<KernDrag>, workspace: &mut Workspace, model: &Model) {
        let (is_pressed, is_down, is_escaped, pointer) = ui.input(|input| {
            let pointer = &input.pointer;
            (
                pointer.primary_pressed(),
                pointer.primary_down(),
                input.key_pressed(egui::Key::Escape),
                pointer.latest_pos(),
            )
        });
        let under = self.under(self.response.hover_pos());
        if self.response.clicked() && !drag.as_ref().is_some_and(|drag| drag.has_moved) {
            let record = under.map(|number| self.cells[number].0.record);
            workspace.tab.selection.set(record.filter(|id| workspace.tab.document.record(*id).is_some()));
        }
        if !is_down || is_escaped {
            *drag = None;
        } else if is_pressed && self.response.is_pointer_button_down_on() {
            *drag = self.take_hold(ui.input(|input| input.pointer.press_origin()), workspace, model);
        }
        if let Some((drag, pointer)) = drag.as_mut().zip(pointer) {
            self.kern(ui, drag, pointer, workspace, model);
        } else if let Some(number) = under {
            ui.painter().rect_stroke(self.cells[number].1, 0.0, (1.0, theme::palette(ui).accent), StrokeKind::Inside);
            if let Some((_, pair)) = self.pair_at(number, workspace, model) {
                self.tell(ui, &pair, &format!("{} px. Drag to kern", widgets::number_text(pair.amount.into())));
            }
        }
    }

    fn take_hold(&self, press: Option<Pos2>, workspace: &Workspace, model: &Model) -> Option<KernDrag> {
        let number = self.under(press)?;
        let pair = self.pair_at(number, workspace, model)?;
        Some(KernDrag { pair, anchor: self.anchor_of(number)?, press: press?, has_moved: false })
    }

    fn kern(&self, ui: &Ui, drag: &mut KernDrag, pointer: Pos2, workspace: &mut Workspace, model: &Model) {
        // Moving away from the anchor widens the gap.
        let distance = if drag.anchor.is_on_right { drag.press.x - pointer.x } else { pointer.x - drag.press.x };
        drag.has_moved |= distance.abs() > CLICK_DISTANCE;
        let steps = if model.data.is_shaped() { SHAPED_STEPS_TO_A_PIXEL } else { 1.0 };
        let change = if drag.has_moved { (distance / self.zoom.max(1e-3) * steps).round() / steps } else { 0.0 };
        let amount = ((drag.pair.1.amount + change) * 1000.0).round() / 1000.0;
        let shown = workspace.tab.document.component::<Kerning>(drag.pair.0).map_or(0.0, |pair| pair.amount);
        if drag.has_moved && amount != shown {
            workspace.gesture(self.response.id, "Kern", |tx| set_amount(tx, &drag.pair, amount));
            let exists = workspace.tab.document.record(drag.pair.0).is_some();
            workspace.tab.selection.set(exists.then_some(drag.pair.0));
        }
        let [before, now] = [drag.pair.1.amount, amount].map(|amount| widgets::number_text(amount.into()));
        self.tell(ui, &drag.pair.1, &format!("{now} px, was {before}"));
    }

    fn tell(&self, ui: &Ui, pair: &Kerning, remark: &str) {
        let text = format!("{}: {remark}", pair_label(pair));
        widgets::paint_text(ui, self.response.rect.shrink(8.0), Align2::RIGHT_BOTTOM, &text, Color32::GRAY);
        ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
    }
}

/// Marks of direction keep the first on the left, whatever the script.
pub fn pair_label(pair: &Kerning) -> String {
    let [first, second] = [pair.first.label(), pair.second.label()];
    if first.is_ascii() && second.is_ascii() {
        format!("{first} {second}")
    } else {
        format!("\u{200e}{first}\u{200e} {second}\u{200e}")
    }
}
