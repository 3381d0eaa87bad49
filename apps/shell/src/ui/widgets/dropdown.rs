//! A list that drops down from a button, worked by the pointer or by the keys.

use egui::{Button, Context, Event, Id, Key, Popup, PopupCloseBehavior, Response, ScrollArea, Ui};

use crate::icons;
use crate::theme::{ROW_HEIGHT, icon};

/// How far Page up and Page down go.
const PAGE: usize = 14;
/// How many rows show at once, if the window has room.
const MAX_ROWS: f32 = 24.0;
/// In points: a list's frame, and a gap to the window's edge.
const LIST_MARGIN: f32 = 24.0;

/// One choice in a dropdown.
#[derive(Clone, Copy, Default)]
pub struct Item<'a> {
    pub icon: &'a str,
    pub label: &'a str,
    pub tooltip: &'a str,
    /// The keys that choose it without the list.
    pub shortcut: &'a str,
}

impl<'a> Item<'a> {
    pub fn new(label: &'a str) -> Self {
        Self { label, ..Self::default() }
    }
}

/// Left by the dropdown that is open or has the focus, so that it gets the next frame's keys before anything else does.
#[derive(Clone, Copy)]
struct Claim {
    owner: Id,
    is_open: bool,
}

/// The keys of this frame that were taken for a dropdown.
#[derive(Clone)]
struct Taken {
    owner: Id,
    events: Vec<Event>,
}

impl Claim {
    fn covers(self, event: &Event) -> bool {
        match event {
            Event::Text(_) => self.is_open,
            Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command && !modifiers.alt => {
                if self.is_open {
                    !matches!(key, Key::Escape | Key::Tab)
                } else {
                    moved(0, 1, *key).is_some() || matches!(key, Key::Enter | Key::Space)
                }
            }
            _ => false,
        }
    }
}

/// Takes the keys that are meant for a dropdown out of the frame's input, so that they run no actions.
pub(crate) fn take_dropdown_keys(ctx: &Context) {
    let claim = ctx.data_mut(|data| {
        data.remove::<Taken>(Id::NULL);
        data.remove_temp::<Option<Claim>>(Id::NULL).flatten()
    });
    let Some(claim) = claim else { return };
    let events: Vec<_> = ctx.input_mut(|input| input.events.extract_if(.., |event| claim.covers(event)).collect());
    if !events.is_empty() {
        ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Taken { owner: claim.owner, events }));
    }
}

fn events_for(button: &Response) -> Vec<Event> {
    button.ctx.data_mut(|data| match data.get_temp::<Taken>(Id::NULL) {
        Some(taken) if taken.owner == button.id => {
            data.remove::<Taken>(Id::NULL);
            taken.events
        }
        _ => Vec::new(),
    })
}

/// Where `key` takes the cursor in a list of `count` rows. `None` if it is no key that moves.
fn moved(cursor: usize, count: usize, key: Key) -> Option<usize> {
    let last = count.saturating_sub(1);
    match key {
        Key::ArrowUp => Some(cursor.saturating_sub(1)),
        Key::ArrowDown => Some((cursor + 1).min(last)),
        Key::PageUp => Some(cursor.saturating_sub(PAGE)),
        Key::PageDown => Some((cursor + PAGE).min(last)),
        Key::Home => Some(0),
        Key::End => Some(last),
        _ => None,
    }
}

/// The next item after the cursor whose label starts with `typed`.
fn next_starting_with(items: &[Item], cursor: usize, typed: &str) -> Option<usize> {
    let typed = typed.to_lowercase();
    let mut after_cursor = (1..=items.len()).map(|step| (cursor + step) % items.len());
    after_cursor.find(|index| items[*index].label.to_lowercase().starts_with(&typed))
}

/// Returns where the keys leave the cursor, and whether they ask for the item there.
fn follow_keys(events: &[Event], items: &[Item], mut cursor: usize) -> (usize, bool) {
    for event in events {
        match event {
            Event::Key { key: Key::Enter | Key::Space, .. } => return (cursor, true),
            Event::Key { key, .. } => cursor = moved(cursor, items.len(), *key).unwrap_or(cursor),
            Event::Text(typed) => cursor = next_starting_with(items, cursor, typed).unwrap_or(cursor),
            _ => {}
        }
    }
    (cursor, false)
}

/// Returns the row that was clicked. The pointer takes the cursor along.
fn rows(ui: &mut Ui, items: &[Item], cursor: &mut usize, must_scroll: bool) -> Option<usize> {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let has_pointer_moved = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
    let shown_cursor = *cursor;
    let mut clicked = None;
    for (index, item) in items.iter().enumerate() {
        let button = match item.icon {
            "" => Button::new(item.label),
            glyph => Button::new((icon(glyph), item.label)).gap(8.0),
        };
        let mut response = ui.add(button.selected(index == shown_cursor).shortcut_text(item.shortcut));
        super::name_widget(&response, egui::WidgetType::Button, item.label);
        if !item.tooltip.is_empty() {
            response = response.on_hover_text(item.tooltip);
        }
        if index == shown_cursor && must_scroll {
            response.scroll_to_me(None);
        }
        if response.hovered() && has_pointer_moved {
            *cursor = index;
        }
        if response.clicked() {
            clicked = Some(index);
        }
    }
    clicked
}

/// Drops `items` down from `button` when that is clicked, and returns the index of the one that was chosen.
///
/// The arrows, Home, End and first letters move in the list, Enter chooses and Esc closes it. While the button has
/// the focus, the same keys change the choice without the list.
pub fn dropdown(button: &Response, items: &[Item], current: Option<usize>) -> Option<usize> {
    show(button, items, current, false)
}

/// A [`dropdown`] under a field that shows the current item and takes the rest of its row. `name` is for screen readers.
pub fn dropdown_field(ui: &mut Ui, name: &str, items: &[Item], current: Option<usize>) -> Option<usize> {
    let shown = current.and_then(|index| items.get(index)).copied().unwrap_or(Item::new("—"));
    let button = super::field_button(ui, shown.icon, shown.label, None);
    super::name_widget(&button, egui::WidgetType::ComboBox, name);
    ui.ctx().accesskit_node_builder(button.id, |node| node.set_value(shown.label));
    dropdown(&button, items, current)
}

/// A [`dropdown`] of labels that are each on or off. It stays open, and returns the one to switch.
pub fn check_list(button: &Response, choices: &[(&str, bool)]) -> Option<usize> {
    let glyph = |is_on: bool| if is_on { icons::CHECK_SQUARE } else { icons::SQUARE };
    let items: Vec<_> = choices.iter().map(|(label, is_on)| Item { icon: glyph(*is_on), ..Item::new(label) }).collect();
    show(button, &items, None, true)
}

/// Of a list that opens below or above `button`. It ends in the middle of a row, which shows that more follow.
fn greatest_height(ui: &Ui, button: &Response) -> f32 {
    let window = ui.ctx().content_rect();
    let room = (window.bottom() - button.rect.bottom()).max(button.rect.top() - window.top()) - LIST_MARGIN;
    let row = ROW_HEIGHT + ui.spacing().item_spacing.y;
    let whole_rows = (room / row - 0.5).floor().clamp(1.0, MAX_ROWS);
    (whole_rows + 0.5) * row
}

fn show(button: &Response, items: &[Item], current: Option<usize>, stays_open: bool) -> Option<usize> {
    let ctx = &button.ctx;
    let id = Popup::default_response_id(button);
    let was_open = Popup::is_id_open(ctx, id);
    let kept = if was_open { ctx.data(|data| data.get_temp::<usize>(id)) } else { None };
    let start = kept.or(current).unwrap_or(0);
    let events = events_for(button);
    let (mut cursor, is_entered) = follow_keys(&events, items, start);
    if is_entered && !(was_open && stays_open) {
        Popup::toggle_id(ctx, id);
    }
    let is_stepped = !stays_open && !is_entered && !events.is_empty() && Some(cursor) != current;
    let is_chosen = if was_open { is_entered } else { is_stepped };
    let chosen = is_chosen.then_some(cursor);
    // A list that has just opened is only measured, so it scrolls in the frame after.
    let must_scroll = cursor != start || kept.is_none();
    let closing = if stays_open { PopupCloseBehavior::CloseOnClickOutside } else { PopupCloseBehavior::CloseOnClick };
    let shown = Popup::menu(button).width(button.rect.width()).close_behavior(closing).show(|ui| {
        ui.set_min_width(ui.available_width());
        let height = greatest_height(ui, button);
        let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let clicked = area.show(ui, |ui| rows(ui, items, &mut cursor, must_scroll)).inner;
        if !ui.is_sizing_pass() {
            ui.data_mut(|data| data.insert_temp(id, cursor));
        }
        clicked
    });
    let is_open = Popup::is_id_open(ctx, id);
    if !is_open && kept.is_some() {
        ctx.data_mut(|data| data.remove::<usize>(id));
    }
    if is_open || button.has_focus() {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Some(Claim { owner: button.id, is_open })));
    }
    shown.and_then(|shown| shown.inner).or(chosen).filter(|index| *index < items.len())
}
