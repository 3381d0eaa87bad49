//! Colours, fonts and spacing.

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, RichText, Shadow, Stroke,
    TextStyle, Theme, Ui, Visuals, vec2,
};
use engine_core::Severity;
use engine_core::assets::AssetKind;

use crate::{asset_kinds, icons};

pub const ROW_HEIGHT: f32 = 22.0;
const TEXT_SIZE: f32 = 12.5;

#[derive(Clone, Copy)]
pub struct Palette {
    /// Behind and between the panels.
    pub base: Color32,
    pub panel: Color32,
    /// Headers and popups.
    pub raised: Color32,
    pub field: Color32,
    pub button: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub selected: Color32,
    pub warning: Color32,
    pub error: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    base: rgb(0x15171b),
    panel: rgb(0x22252b),
    raised: rgb(0x2b2f37),
    field: rgb(0x181a1f),
    button: rgb(0x343943),
    hovered: rgb(0x404652),
    line: rgb(0x363b45),
    text: rgb(0xdde1e8),
    weak: rgb(0x929aa8),
    accent: rgb(0x66a3ff),
    selected: rgb(0x2c4c7e),
    warning: rgb(0xf2b84b),
    error: rgb(0xff7069),
};

const LIGHT: Palette = Palette {
    base: rgb(0xd8dbe1),
    panel: rgb(0xf1f2f5),
    raised: rgb(0xe5e7ec),
    field: rgb(0xffffff),
    button: rgb(0xd3d7df),
    hovered: rgb(0xc4cad5),
    line: rgb(0xc6cad3),
    text: rgb(0x1d2128),
    weak: rgb(0x5c6472),
    accent: rgb(0x1d62d1),
    selected: rgb(0xb9d3fb),
    warning: rgb(0x9a6400),
    error: rgb(0xc62f28),
};

pub fn palette(ui: &Ui) -> Palette {
    if ui.visuals().dark_mode { DARK } else { LIGHT }
}

const DIMMED_KEY: &str = "selections are dimmed";

/// Says whether the panel that is being drawn shows a selection that the keys would not act on.
pub(crate) fn dim_selections(ui: &Ui, is_dimmed: bool) {
    ui.data_mut(|data| data.insert_temp(egui::Id::new(DIMMED_KEY), is_dimmed));
}

/// Whether the keys would pass over what is selected in the panel that is being drawn.
pub fn is_selection_dimmed(ui: &Ui) -> bool {
    ui.data(|data| data.get_temp(egui::Id::new(DIMMED_KEY))).unwrap_or(false)
}

/// The background of a selected row or tile: grey unless the keys would act on it.
pub fn selection_fill(ui: &Ui) -> Color32 {
    if is_selection_dimmed(ui) { palette(ui).button } else { palette(ui).selected }
}

/// The line around something selected: `lit` if the keys would act on it, and otherwise grey.
pub fn selection_line(ui: &Ui, lit: Color32) -> Color32 {
    if is_selection_dimmed(ui) { Color32::from_gray(110) } else { lit }
}

/// Icons have a family of their own, since Inter has other glyphs at the same code points.
pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn text_font() -> FontId {
    FontId::proportional(TEXT_SIZE)
}

pub fn bold_font() -> FontId {
    FontId::new(TEXT_SIZE, FontFamily::Name("bold".into()))
}

pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(icon_font(15.0))
}

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).family(bold_font().family)
}

pub fn icon_and_text(glyph: &str, text: &str) -> LayoutJob {
    let format =
        |font_id| TextFormat { valign: egui::Align::Center, ..TextFormat::simple(font_id, Color32::PLACEHOLDER) };
    let mut job = LayoutJob::default();
    job.append(glyph, 0.0, format(icon_font(14.0)));
    job.append(text, 6.0, format(text_font()));
    job
}

/// The icon that a schema names, such as `"video-camera"`.
pub fn named_icon(name: &str) -> &'static str {
    let name = name.to_ascii_uppercase().replace('-', "_");
    icons::ICONS.iter().find(|(known, _)| *known == name).map_or(icons::PUZZLE_PIECE, |(_, glyph)| glyph)
}

pub fn kind_icon(kind: AssetKind) -> &'static str {
    asset_kinds::of(kind).icon
}

/// An icon and its colour; `None` is good news.
pub fn severity(ui: &Ui, severity: Option<Severity>) -> (&'static str, Color32) {
    match severity {
        Some(Severity::Error) => (icons::WARNING_OCTAGON, palette(ui).error),
        Some(Severity::Warning) => (icons::WARNING, palette(ui).warning),
        None => (icons::CHECK_CIRCLE, palette(ui).accent),
    }
}

pub(crate) fn install(ctx: &Context, is_light: bool, zoom: f32) {
    let fonts = fonts();
    super::scripts::install(ctx, &fonts);
    ctx.set_fonts(fonts);
    ctx.set_visuals_of(Theme::Dark, visuals(Visuals::dark(), &DARK));
    ctx.set_visuals_of(Theme::Light, visuals(Visuals::light(), &LIGHT));
    ctx.set_theme(Theme::from_dark_mode(!is_light));
    ctx.set_zoom_factor(zoom);
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        options.quit_shortcuts = Vec::new();
        // A field must hand over its text on the press, as the click may hide its panel or close its document.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    ctx.all_styles_mut(|style| {
        let sizes = [(TextStyle::Body, TEXT_SIZE), (TextStyle::Button, TEXT_SIZE), (TextStyle::Small, 11.0)];
        style.text_styles.extend(sizes.map(|(name, size)| (name, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size = vec2(24.0, ROW_HEIGHT);
        style.spacing.menu_margin = Margin::same(5);
        style.spacing.slider_width = 200.0;
        style.spacing.tooltip_width = 320.0;
        // A bar that showed only under the pointer would hide that there is more to see.
        style.spacing.scroll.dormant_handle_opacity = 0.4;
        style.spacing.scroll.floating_width = 3.0;
        style.interaction.selectable_labels = false;
        // Every step of an animation is a whole frame, which a software renderer feels.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let inter = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
    let mut heavy = inter.clone();
    heavy.tweak.coords.push(b"wght", 620.0);
    let icons = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let named = |name: &str| FontFamily::Name(name.into());
    let faces =
        [("inter", FontFamily::Proportional, inter), ("bold", named("bold"), heavy), ("icons", named("icons"), icons)];
    for (name, family, data) in faces {
        fonts.font_data.insert(name.to_owned(), data.into());
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

fn visuals(mut visuals: Visuals, colors: &Palette) -> Visuals {
    let widgets = &mut visuals.widgets;
    for (widget, fill, outline) in [
        (&mut widgets.noninteractive, colors.panel, colors.line),
        (&mut widgets.inactive, colors.button, Color32::TRANSPARENT),
        (&mut widgets.hovered, colors.hovered, Color32::TRANSPARENT),
        (&mut widgets.active, colors.selected, colors.accent),
        (&mut widgets.open, colors.hovered, Color32::TRANSPARENT),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.expansion = 0.0;
        widget.bg_stroke = Stroke::new(1.0, outline);
        widget.fg_stroke = Stroke::new(1.3, colors.text);
        widget.corner_radius = CornerRadius::same(4);
    }
    let shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(80) };
    visuals.selection = egui::style::Selection { bg_fill: colors.selected, stroke: Stroke::new(1.0, colors.text) };
    visuals.text_cursor.blink = false;
    Visuals {
        weak_text_color: Some(colors.weak),
        hyperlink_color: colors.accent,
        faint_bg_color: colors.raised,
        extreme_bg_color: colors.field,
        warn_fg_color: colors.warning,
        error_fg_color: colors.error,
        panel_fill: colors.base,
        window_fill: if visuals.dark_mode { colors.raised } else { colors.panel },
        window_stroke: Stroke::new(1.0, colors.line),
        window_shadow: shadow,
        popup_shadow: shadow,
        ..visuals
    }
}

pub(crate) fn dock_style(ui: &Ui) -> egui_dock::Style {
    let colors = palette(ui);
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    style.separator.width = 3.0;
    style.separator.extra = 90.0;
    style.separator.color_idle = colors.base;
    style.separator.color_hovered = colors.accent;
    style.separator.color_dragged = colors.accent;
    style.tab_bar.bg_fill = colors.base;
    style.tab_bar.hline_color = colors.panel;
    style.tab_bar.height = 26.0;
    style.overlay.selection_color = colors.accent.gamma_multiply(0.3);
    let tab = &mut style.tab;
    tab.tab_body.inner_margin = Margin::ZERO;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.bg_fill = colors.panel;
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    let look = |bg_fill, text_color| egui_dock::TabInteractionStyle {
        outline_color: bg_fill,
        corner_radius: CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 },
        bg_fill,
        text_color,
    };
    for state in [
        &mut tab.active,
        &mut tab.focused,
        &mut tab.hovered,
        &mut tab.active_with_kb_focus,
        &mut tab.focused_with_kb_focus,
    ] {
        *state = look(colors.panel, colors.text);
    }
    tab.inactive = look(colors.base, colors.weak);
    tab.inactive_with_kb_focus = look(colors.base, colors.text);
    style
}
