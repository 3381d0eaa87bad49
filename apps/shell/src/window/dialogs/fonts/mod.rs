//! The picker of installed fonts.

mod families;
mod specimens;

use authoring::installed_fonts::{InstalledFont, Licence};
use authoring::search::Query;
use egui::{Align2, Context, Key, Modifiers, Rect, ScrollArea, Sense, Ui, WidgetType, pos2, vec2};

pub use self::families::{Family, families};
use self::specimens::Specimens;
use super::{Outcome, default_button, footer};
use crate::widgets::{self, Item};
use crate::{icons, theme};

const WIDTH: f32 = 720.0;
const ROW: f32 = 44.0;
/// What the dialog needs of the window's height besides its list.
const OTHER_HEIGHT: f32 = 290.0;
const LICENCE_NOTE: &str = "Its file is copied into the project. Check that its licence lets you ship it in a game.";

type Chosen<W> = Box<dyn FnOnce(&mut W, InstalledFont)>;

pub struct FontPicker<W> {
    title: String,
    families: Vec<Family>,
    search: String,
    /// The numbers of the families that match the search, best first.
    listed: Vec<usize>,
    /// The chosen row of `listed`, and the chosen style of its family.
    row: usize,
    style: usize,
    licence: Option<(specimens::Key, Licence)>,
    specimens: Specimens,
    then: Option<Chosen<W>>,
}

impl<W> FontPicker<W> {
    pub fn new(ctx: &Context, title: String, families: Vec<Family>, then: Chosen<W>) -> Self {
        Self {
            title,
            listed: (0..families.len()).collect(),
            families,
            search: String::new(),
            row: 0,
            style: 0,
            licence: None,
            specimens: Specimens::new(ctx),
            then: Some(then),
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut W) -> Outcome {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 60.0));
        ui.label(theme::bold(&self.title).size(15.0));
        ui.add_space(4.0);
        self.specimens.take_in();
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
        let is_entered = pressed(Key::Enter);
        let is_retyped = self.search_box(ui);
        if step != 0 {
            self.choose_row(self.row.saturating_add_signed(step));
        }
        let is_double_clicked = self.list(ui, is_retyped || step != 0);
        self.details(ui);
        let chosen = self.listed.get(self.row).map(|family| &self.families[*family].styles[self.style]);
        let (is_confirmed, is_cancelled) = footer(ui, |ui| {
            let confirm = default_button(ui, "Copy into the project");
            (ui.add_enabled(chosen.is_some(), confirm).clicked(), ui.button("Cancel").clicked())
        });
        if (is_confirmed || is_entered || is_double_clicked)
            && let Some(font) = chosen
            && let Some(then) = self.then.take()
        {
            then(workspace, font.clone());
            return Outcome::Closed;
        }
        if is_cancelled { Outcome::Closed } else { Outcome::Open }
    }

    fn choose_row(&mut self, row: usize) {
        self.row = row.min(self.listed.len().saturating_sub(1));
        self.style = 0;
    }

    /// Returns whether the search has changed.
    fn search_box(&mut self, ui: &mut Ui) -> bool {
        let id = egui::Id::new("font search");
        if !egui::Popup::is_any_open(ui.ctx()) {
            widgets::keep_focus(ui, id, None);
        }
        let hint = "Search names and scripts";
        let is_retyped = widgets::search_box(ui, id, &mut self.search, hint, ui.available_width()).changed();
        if is_retyped {
            let query = Query::new(&self.search);
            let rank = |number: &usize| query.rank_in(self.families[*number].name(), &self.families[*number].detail);
            self.listed = Query::best(0..self.families.len(), rank);
            self.choose_row(0);
        }
        is_retyped
    }

    /// Returns whether a row was double-clicked.
    fn list(&mut self, ui: &mut Ui, must_scroll: bool) -> bool {
        let height = (ui.ctx().content_rect().height() - OTHER_HEIGHT).clamp(2.0 * ROW, 8.5 * ROW);
        let mut area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
        if must_scroll {
            area = area.vertical_scroll_offset(((self.row + 2) as f32 * ROW - height).max(0.0));
        }
        let mut is_double_clicked = false;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            area.show_rows(ui, ROW, self.listed.len(), |ui, rows| {
                if self.listed.is_empty() {
                    widgets::empty_state(ui, icons::MAGNIFYING_GLASS, "Nothing matches.");
                }
                for row in rows {
                    let response = self.family_row(ui, row);
                    if response.clicked() && row != self.row {
                        self.choose_row(row);
                    }
                    is_double_clicked |= response.double_clicked();
                }
            });
        });
        is_double_clicked
    }

    fn family_row(&mut self, ui: &mut Ui, row: usize) -> egui::Response {
        let number = self.listed[row];
        let family = &self.families[number];
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        widgets::name_widget(&response, WidgetType::SelectableLabel, family.name());
        let colors = theme::palette(ui);
        if row == self.row || response.hovered() {
            let fill = if row == self.row { colors.selected } else { colors.hovered.gamma_multiply(0.5) };
            ui.painter().rect_filled(rect, 4.0, fill);
        }
        let picture = Align2::RIGHT_CENTER.align_size_within_rect(specimens::SIZE, rect.shrink(4.0));
        let words = rect.shrink2(vec2(8.0, 5.0)).with_max_x(picture.left() - 12.0);
        widgets::paint_text(ui, words, Align2::LEFT_TOP, family.name(), colors.text);
        widgets::paint_text(ui, words, Align2::LEFT_BOTTOM, &family.detail, colors.weak);
        let style = if row == self.row { self.style } else { 0 };
        if !family.styles[style].is_plain {
            widgets::paint_text(ui, picture, Align2::LEFT_CENTER, "In colour, or of pictures", colors.weak);
        } else if let Some(texture) = self.specimens.get((number, style), &family.styles[style], &family.sample) {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter().image(texture, picture, whole, colors.text);
        }
        if family.detail.is_empty() { response } else { response.on_hover_text(&family.detail) }
    }

    /// The chosen family's styles, and the licence.
    fn details(&mut self, ui: &mut Ui) {
        let Some(&number) = self.listed.get(self.row) else { return };
        let styles = &self.families[number].styles;
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.label("Style");
            let items: Vec<_> = styles.iter().map(|font| Item::new(&font.style)).collect();
            let field = |ui: &mut Ui| widgets::dropdown_field(ui, "Style", &items, Some(self.style));
            if let Some(style) = ui.allocate_ui(vec2(220.0, theme::ROW_HEIGHT), field).inner {
                self.style = style;
            }
            ui.add(egui::Label::new(egui::RichText::new(styles[self.style].file.to_string_lossy()).weak()).truncate());
        });
        let key = (number, self.style);
        let kept = self.licence.take().filter(|(known, _)| *known == key);
        let (_, licence) = self.licence.insert(kept.unwrap_or_else(|| (key, styles[key.1].licence())));
        if licence.forbids_embedding {
            ui.colored_label(theme::palette(ui).warning, "Its maker forbids embedding it without their permission.");
        } else {
            ui.label(LICENCE_NOTE);
        }
        let terms = licence.text.lines().next().unwrap_or("It says nothing of its licence.");
        ui.add(egui::Label::new(egui::RichText::new(terms).weak()).truncate());
    }
}
