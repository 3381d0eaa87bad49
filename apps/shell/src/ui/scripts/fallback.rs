//! Finds and loads an installed font, on another thread, once a character is drawn that no loaded font has.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex};

use authoring::installed_fonts;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontDefinitions, FontFamily};
use rustc_hash::FxHashSet;

/// egui tries each font in turn for a character that it has not met.
const MAX_FONTS: usize = 64;

/// A font, and a name that no other has.
type Found = (String, FontData);

pub struct Fallback {
    families: Vec<FontFamily>,
    /// The program's own fonts, and then those that were found.
    loaded: Vec<Arc<FontData>>,
    seen: FxHashSet<char>,
    /// Seen, and yet to be looked up.
    new: Vec<char>,
    search: Option<Mutex<Receiver<Vec<Found>>>>,
}

/// Icons lie in the private use areas, where another font's glyph would mean something else.
fn needs_glyph(character: char) -> bool {
    let is_private = matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..);
    let is_invisible = matches!(character,
        '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}');
    !character.is_ascii() && !character.is_control() && !is_private && !is_invisible
}

impl Fallback {
    pub fn new(fonts: &FontDefinitions) -> Self {
        let for_text = &fonts.families[&FontFamily::Proportional];
        Self {
            families: fonts.families.keys().cloned().collect(),
            loaded: for_text.iter().map(|name| fonts.font_data[name].clone()).collect(),
            seen: FxHashSet::default(),
            new: Vec::new(),
            search: None,
        }
    }

    #[cfg(feature = "testing")]
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub fn note(&mut self, text: &str) {
        for character in text.chars() {
            if needs_glyph(character) && self.seen.insert(character) {
                self.new.push(character);
            }
        }
    }

    /// Takes in the search that has ended, and starts one if it is needed.
    pub fn advance(&mut self, ctx: &Context) {
        match self.search.as_mut().and_then(|search| Some(search.get_mut().ok()?.try_recv())) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(Ok(found)) => self.add(ctx, found),
            Some(Err(TryRecvError::Disconnected)) | None => {}
        }
        self.search = None;
        if self.new.is_empty() {
            return;
        }
        let mut lacking = std::mem::take(&mut self.new);
        for font in &self.loaded {
            lacking = installed_fonts::lacking(&font.font, font.index, &lacking);
        }
        let room = MAX_FONTS.saturating_sub(self.loaded.len());
        if lacking.is_empty() || room == 0 {
            return;
        }
        let (sender, receiver) = mpsc::channel();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            _ = sender.send(fonts_for(lacking, room));
            ctx.request_repaint();
        });
        self.search = Some(Mutex::new(receiver));
    }

    fn add(&mut self, ctx: &Context, found: Vec<Found>) {
        for (name, data) in found {
            log::info!("showing text in {name}");
            let last_in = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
            self.loaded.push(Arc::new(data.clone()));
            ctx.add_font(FontInsert::new(&name, data, self.families.iter().cloned().map(last_in).collect()));
            ctx.request_repaint();
        }
    }
}

/// The first installed font that has each character, up to `most` fonts.
fn fonts_for(mut lacking: Vec<char>, most: usize) -> Vec<Found> {
    let mut found = Vec::new();
    for font in installed_fonts::all().iter().filter(|font| font.is_plain) {
        if lacking.is_empty() || found.len() == most {
            break;
        }
        if font.having(&lacking).is_empty() {
            continue;
        }
        let Some(bytes) = font.load_for_good() else { continue };
        let index = font.member.unwrap_or(0);
        lacking = installed_fonts::lacking(bytes, index, &lacking);
        found.push((
            format!("{} ({})", font.family, font.file.display()),
            FontData { index, ..FontData::from_static(bytes) },
        ));
    }
    found
}
