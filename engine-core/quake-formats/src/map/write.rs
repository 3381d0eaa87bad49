//! Writes a map in the Valve 220 dialect.
//!
//! What `qbsp` would refuse is written in comments that [`super::read`] reads back: patches, surface flags and long keys.

use std::fmt::{self, Write};

use super::{Axis, Brush, Entity, Face, KEPT, Map, Patch, Surface, quoting};

/// The most bytes of a key that `qbsp` takes.
pub const MAX_COMPILED_KEY: usize = 30;
/// The most bytes of a value that `qbsp` takes.
pub const MAX_COMPILED_VALUE: usize = 1022;

/// The map's text. Every projection must count in pixels.
pub fn write(map: &Map) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    _ = write_map(&mut text, map);
    text
}

/// Whether a compiler can be given this key. It takes one that is a brace for the start or end of a brush.
pub fn is_compilable(key: &str, value: &str) -> bool {
    let key_length = quoting::quoted(key, false).len() - 2;
    let value_length = quoted_value(key, value).len() - 2;
    let is_brace = matches!(quoting::quoted(key, false).as_str(), "\"{\"" | "\"}\"");
    key_length <= MAX_COMPILED_KEY && value_length <= MAX_COMPILED_VALUE && !is_brace
}

fn quoted_value(key: &str, value: &str) -> String {
    quoting::quoted(value, quoting::is_path(key, value))
}

fn write_map(text: &mut String, map: &Map) -> fmt::Result {
    let game = if map.game.is_empty() { "Generic" } else { &map.game };
    writeln!(text, "// Game: {}", game.replace(char::is_control, " "))?;
    let format = match game {
        "Quake 3" => "Quake3 (Valve)",
        "Quake 2" => "Quake2 (Valve)",
        _ => "Valve",
    };
    writeln!(text, "// Format: {format}")?;
    for (number, entity) in map.entities.iter().enumerate() {
        writeln!(text, "// entity {number}")?;
        write_entity(text, entity)?;
    }
    Ok(())
}

fn write_entity(text: &mut String, entity: &Entity) -> fmt::Result {
    writeln!(text, "{{")?;
    for (key, value) in &entity.keys {
        let start = if is_compilable(key, value) { "" } else { KEPT };
        writeln!(text, "{start}{} {}", quoting::quoted(key, false), quoted_value(key, value))?;
    }
    for (number, brush) in entity.brushes.iter().enumerate() {
        writeln!(text, "// brush {number}")?;
        write_brush(text, brush)?;
    }
    for patch in &entity.patches {
        write_patch(text, patch)?;
    }
    writeln!(text, "}}")
}

fn write_brush(text: &mut String, brush: &Brush) -> fmt::Result {
    writeln!(text, "{{")?;
    for face in &brush.faces {
        write_face(text, face)?;
    }
    writeln!(text, "}}")
}

fn write_face(text: &mut String, face: &Face) -> fmt::Result {
    for point in face.points {
        write!(text, "( {} ) ", Numbers(&point.to_array()))?;
    }
    text.push_str(&texture_name(&face.texture));
    let mut scales = [1.0; 2];
    for (Axis { gradient, offset }, scale) in face.projection.axes.into_iter().zip(&mut scales) {
        let ideal = gradient.length_recip();
        if ideal.is_normal() {
            // A round scale is what a designer typed. The axis takes up what is left.
            *scale = format!("{ideal:.5e}").parse().unwrap_or(ideal);
        }
        let direction = gradient * *scale;
        write!(text, " [ {} ]", Numbers(&direction.extend(offset).to_array()))?;
    }
    write!(text, " 0 {} {}", scales[0], scales[1])?;
    if face.surface != Surface::default() {
        write!(text, " {KEPT}{}", surface_numbers(face.surface))?;
    }
    writeln!(text)
}

/// Compilers read them as signed.
fn surface_numbers(Surface { contents, flags, value }: Surface) -> String {
    format!("{} {} {value}", contents as i32, flags as i32)
}

fn write_patch(text: &mut String, patch: &Patch) -> fmt::Result {
    let rows = patch.points.len() / patch.columns.max(1);
    let size = format!("( {} {rows} {} )", patch.columns, surface_numbers(patch.surface));
    for line in ["{", "patchDef2", "{", &texture_name(&patch.texture), &size, "("] {
        writeln!(text, "{KEPT}{line}")?;
    }
    for column in 0..patch.columns {
        write!(text, "{KEPT}(")?;
        for point in patch.points.iter().skip(column).step_by(patch.columns) {
            write!(text, " ( {} {} )", Numbers(&point.position.to_array()), Numbers(&point.uv.to_array()))?;
        }
        writeln!(text, " )")?;
    }
    for line in [")", "}", "}"] {
        writeln!(text, "{KEPT}{line}")?;
    }
    Ok(())
}

/// In quotation marks only where it must be, since few programs read those.
fn texture_name(name: &str) -> String {
    let has_odd_letter = name.contains(|letter: char| letter <= ' ' || letter == '"');
    let has_odd_start = name.starts_with(['/', ';', '(', '[']) || matches!(name, "" | "{" | "}");
    if has_odd_letter || has_odd_start { quoting::quoted(name, true) } else { name.to_owned() }
}

/// Prints numbers without the noise in their last digits, and never with an exponent.
struct Numbers<'a>(&'a [f64]);

impl fmt::Display for Numbers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, &number) in self.0.iter().enumerate() {
            let short = (number * 1e4).round() / 1e4;
            let noise = 1e-12 * number.abs().max(1.0);
            let shown = if (short - number).abs() <= noise { short } else { number };
            // Adding zero turns −0 into 0.
            write!(f, "{}{}", if index == 0 { "" } else { " " }, shown + 0.0)?;
        }
        Ok(())
    }
}
