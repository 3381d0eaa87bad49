//! Glyphs and kerning pairs.

use glam::{Vec2, Vec3, Vec4};

use super::Letter;
use crate::Reflect;
use crate::document::RecordId;
use crate::font::Area;

/// One character's rectangle on a page, and how it sits in a line.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "text-t")]
pub struct Glyph {
    /// Any one character, or its code as U+00E9.
    pub character: Letter,
    /// What marked-up text calls it, as in [icon=coin].
    pub name: String,
    /// The style that it belongs to, if not the font's plain one.
    #[reflect(hidden)]
    pub style: String,
    /// In a shaped font, the number of the face that it was baked from.
    #[reflect(hidden)]
    pub face: u16,
    /// In a shaped font, its id in that face's typeface. An icon or a glyph drawn by hand has none.
    #[reflect(hidden)]
    pub index: Option<u16>,
    /// It has colours of its own, as an emoji has, so a text's colour does not tint it.
    #[reflect(hidden)]
    pub colored: bool,
    /// The corners of further rectangles on its page: the letter alone, and then with more of the effects behind it.
    #[reflect(hidden)]
    pub fronts: Vec<Vec2>,
    /// Which of the font's pages it is on, counting from 0.
    pub page: u16,
    /// The left edge of its rectangle on the page.
    #[reflect(unit = "px")]
    pub x: i32,
    /// The top edge of its rectangle on the page.
    #[reflect(unit = "px")]
    pub y: i32,
    /// The width of its rectangle.
    #[reflect(range = 0.., unit = "px")]
    pub width: i32,
    /// The height of its rectangle.
    #[reflect(range = 0.., unit = "px")]
    pub height: i32,
    /// From the pen and the top of the line, to the rectangle's top left corner.
    #[reflect(step = 0.2, unit = "px")]
    pub offset: Vec2,
    /// How far the pen moves on.
    #[reflect(step = 0.2, unit = "px")]
    pub advance: f32,
    /// In a packed font: 1 for blue, 2 for green, 4 for red or 8 for alpha.
    #[reflect(hidden)]
    pub channel: u8,
    /// The offset and advance as last baked. What differs from them is a manual change.
    #[reflect(hidden)]
    pub baked: Option<Vec3>,
    /// What slicing last made of it, if it came from a painted sheet.
    #[reflect(hidden)]
    pub sliced: Option<AsSliced>,
}

/// A glyph as it was last sliced. What differs from this is a manual change.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct AsSliced {
    /// The character that slicing gave it.
    pub character: Letter,
    /// Its corner, width and height.
    pub rectangle: Vec4,
    /// Its offset and advance.
    pub metrics: Vec3,
}

impl Glyph {
    /// Its rectangle on its page.
    pub fn area(&self) -> Area {
        Area::new(self.x, self.y, self.width, self.height)
    }

    /// Changes the rectangle, and leaves the offset as it is.
    #[doc(hidden)]
    pub fn set_area(&mut self, area: Area) {
        self.x = area.min.x;
        self.y = area.min.y;
        self.width = area.size().x;
        self.height = area.size().y;
    }

    /// Changes the rectangle, and leaves the ink where it was in a line of text.
    #[doc(hidden)]
    pub fn crop_to(&mut self, area: Area) {
        let moved = area.min.as_vec2() - self.area().min.as_vec2();
        self.offset += moved;
        for corner in &mut self.fronts {
            *corner += moved;
        }
        self.set_area(area);
    }

    /// Pairs it with an id that is the same for whoever adds this character, so that their files merge.
    #[doc(hidden)]
    pub fn with_id(self) -> (RecordId, Self) {
        let code = self.character.code();
        let mut key = match self.index {
            Some(index) if code.is_none() => format!("glyph {index} of face {}", self.face),
            _ => format!("glyph {code:?}"),
        };
        if !self.style.is_empty() {
            key = format!("{key} in {}", self.style);
        }
        (RecordId::derived(key.as_bytes()), self)
    }

    /// A name to show for it: its character, or the id of a form that only shaping reaches, and then its style.
    pub fn label(&self) -> String {
        let own = match self.index {
            _ if !self.name.is_empty() => self.name.clone(),
            Some(index) if self.character.0.is_empty() => format!("#{index}"),
            _ => self.character.label(),
        };
        if self.style.is_empty() { own } else { format!("{own} ({})", self.style) }
    }

    /// What was added by hand to the offset (X and Y) and the advance (Z) that it was baked with.
    pub fn hand_fix(&self) -> Vec3 {
        self.baked.map_or(Vec3::ZERO, |baked| self.offset.extend(self.advance) - baked)
    }
}

/// Moves the second of two characters closer to the first, or further off.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "arrows-in-line-horizontal")]
pub struct Kerning {
    /// The character on the left.
    pub first: Letter,
    /// The character on the right, which is moved.
    pub second: Letter,
    /// A negative amount brings them closer.
    #[reflect(step = 0.2, unit = "px")]
    pub amount: f32,
    /// The amount as last baked. One that differs from it is a manual change.
    #[reflect(hidden)]
    pub baked: Option<f32>,
}

impl Kerning {
    /// The [`Letter::code`] of both characters, if both have one.
    pub fn codes(&self) -> Option<[i32; 2]> {
        Some([self.first.code()?, self.second.code()?])
    }

    /// What was added by hand to the amount that the typeface gives. A shaped font is kerned by this alone.
    pub fn hand_fix(&self) -> f32 {
        self.amount - self.baked.unwrap_or(0.0)
    }

    /// See [`Glyph::with_id`].
    #[doc(hidden)]
    pub fn with_id(self) -> (RecordId, Self) {
        (RecordId::derived(format!("pair {:?}", self.codes()).as_bytes()), self)
    }
}
