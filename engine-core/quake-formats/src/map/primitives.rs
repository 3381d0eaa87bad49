//! Reads brushes and patches. Each face tells its own dialect, so a map may mix them.

use glam::{DVec2, DVec3, dvec2, dvec3};
use smol_str::SmolStr;

use super::scanner::Scanner;
use super::{Axis, ControlPoint, Face, MAX_PATCH_SIDE, Patch, Projection, Surface, normal_of, quoting};
use crate::Problem;

pub(super) enum Primitive {
    Brush(Vec<Face>),
    /// Doom 3's, whose planes are measured from its entity's origin.
    LocalBrush(Vec<Face>),
    Patch(Patch),
}

/// Reads from just after a primitive's `{` to just after its `}`.
pub(super) fn primitive(scanner: &mut Scanner) -> Result<Primitive, Problem> {
    let line = scanner.line;
    if !scanner.peek().is_some_and(|byte| byte.is_ascii_alphabetic() || byte == b'{') {
        return faces(scanner).map(Primitive::Brush);
    }
    let before = *scanner;
    let read: fn(&mut Scanner, usize) -> _ = match scanner.keyword() {
        "brushDef" | "" => |scanner, _| faces(scanner).map(Primitive::Brush),
        "brushDef2" | "brushDef3" => |scanner, _| faces(scanner).map(Primitive::LocalBrush),
        "patchDef2" | "patchDef3" | "patchDef2WS" | "patchDef3WS" | "patchDefWS" => patch,
        _ => return Err(before.unexpected("a face, `brushDef` or `patchDef2`")),
    };
    scanner.expect(b'{')?;
    let primitive = read(scanner, line)?;
    scanner.expect(b'}')?;
    Ok(primitive)
}

fn faces(scanner: &mut Scanner) -> Result<Vec<Face>, Problem> {
    let mut faces = Vec::with_capacity(6);
    loop {
        skip_editor_keys(scanner)?;
        if scanner.take(b'}') {
            return Ok(faces);
        }
        faces.push(face(scanner)?);
    }
}

/// Radiant notes a primitive's editor group inside it.
fn skip_editor_keys(scanner: &mut Scanner) -> Result<(), Problem> {
    while scanner.peek() == Some(b'"') {
        scanner.quoted()?;
    }
    Ok(())
}

pub(super) fn face(scanner: &mut Scanner) -> Result<Face, Problem> {
    let points = plane_points(scanner)?;
    let normal = normal_of(points);
    let matrix = if has_matrix(*scanner) { Some(matrix(scanner)?) } else { None };
    let texture = texture_name(scanner)?;
    let mut projection = match matrix {
        Some(rows) => Projection::from_matrix(normal, rows),
        None if scanner.peek() == Some(b'[') => valve_axes(scanner)?,
        None => {
            let [u, v, rotation, scale_u, scale_v] = scanner.bare_numbers()?;
            Projection::paraxial(normal, dvec2(u, v), rotation, dvec2(scale_u, scale_v))
        }
    };
    let surface = surface(scanner);
    let [first, second, third] = points;
    if scanner.is_at("//TX1") || scanner.is_at(";TX1") {
        projection = Projection::from_points(first, third, second);
    } else if scanner.is_at("//TX2") || scanner.is_at(";TX2") {
        projection = Projection::from_points(first, second, third);
    }
    if !projection.is_finite() {
        projection = Projection::paraxial(normal, DVec2::ZERO, 0.0, DVec2::ONE);
    }
    Ok(Face { points, texture, projection, surface })
}

fn plane_points(scanner: &mut Scanner) -> Result<[DVec3; 3], Problem> {
    scanner.expect(b'(')?;
    let first = DVec3::from(scanner.bare_numbers()?);
    if scanner.take(b')') {
        return Ok([first, scanner.numbers(b'(', b')')?.into(), scanner.numbers(b'(', b')')?.into()]);
    }
    // Doom 3 gives the plane's equation.
    let distance = -scanner.number()? / first.length();
    scanner.expect(b')')?;
    let normal = first.normalize_or_zero();
    let across = normal.cross(if normal.z.abs() < 0.5 { DVec3::Z } else { DVec3::X }).normalize_or_zero() * 64.0;
    let foot = normal * distance;
    Ok([foot + across, foot, foot + normal.cross(across)])
}

fn has_matrix(mut ahead: Scanner) -> bool {
    ahead.take(b'(') && ahead.take(b'(')
}

fn matrix(scanner: &mut Scanner) -> Result<[[f64; 3]; 2], Problem> {
    scanner.expect(b'(')?;
    let rows = [scanner.numbers(b'(', b')')?, scanner.numbers(b'(', b')')?];
    scanner.expect(b')')?;
    Ok(rows)
}

fn texture_name(scanner: &mut Scanner) -> Result<SmolStr, Problem> {
    match scanner.peek() {
        Some(b'"') => Ok(quoting::unescaped(scanner.quoted()?, true).into()),
        Some(b'[') if scanner.is_at("[ ") => Ok(SmolStr::default()),
        Some(_) => Ok(scanner.word().into()),
        None => Err(scanner.unexpected("a texture's name")),
    }
}

fn valve_axes(scanner: &mut Scanner) -> Result<Projection, Problem> {
    let rows: [[f64; 4]; 2] = [scanner.numbers(b'[', b']')?, scanner.numbers(b'[', b']')?];
    // The axes are turned already.
    let [_rotation, scales @ ..] = scanner.bare_numbers::<3>()?;
    let axes = std::array::from_fn(|index| {
        let [x, y, z, offset] = rows[index];
        Axis::scaled(dvec3(x, y, z), scales[index], offset)
    });
    Ok(Projection { axes, is_in_repeats: false })
}

/// Reads what is left of a face's line, up to any comment.
///
/// Hexen 2 has one number there, which means nothing. Daikatana adds a colour, and later games add words.
fn surface(scanner: &mut Scanner) -> Surface {
    let mut numbers = Vec::new();
    scanner.take_kept();
    while scanner.peek_in_line().is_some_and(|byte| !b"({}".contains(&byte)) && !scanner.is_at_comment() {
        match scanner.number() {
            Ok(number) => numbers.push(number),
            Err(_) => _ = scanner.keyword(),
        }
    }
    numbers.first_chunk().map(surface_of).unwrap_or_default()
}

/// Either sign may stand for the highest bit.
fn surface_of(&[contents, flags, value]: &[f64; 3]) -> Surface {
    Surface { contents: contents as i64 as u32, flags: flags as i64 as u32, value: value as i32 }
}

fn patch(scanner: &mut Scanner, line: usize) -> Result<Primitive, Problem> {
    let texture = texture_name(scanner)?;
    scanner.expect(b'(')?;
    let [columns, rows] = scanner.bare_numbers::<2>()?.map(|count| count as usize);
    // Doom 3 puts the number of subdivisions before these.
    let surface = numbers_to_bracket(scanner)?.last_chunk().map(surface_of).unwrap_or_default();
    if [columns, rows].iter().any(|count| count % 2 == 0 || !(3..=MAX_PATCH_SIDE).contains(count)) {
        let rule = format!("each side needs an odd number from 3 to {MAX_PATCH_SIDE}");
        return Err(Problem::new(scanner.line, format!("a patch has {columns} by {rows} points, and {rule}")));
    }
    // The file holds column after column.
    let mut by_column = Vec::new();
    scanner.expect(b'(')?;
    for _ in 0..columns {
        scanner.expect(b'(')?;
        for _ in 0..rows {
            scanner.expect(b'(')?;
            let [x, y, z, u, v] = scanner.bare_numbers()?;
            // Some games add a colour.
            numbers_to_bracket(scanner)?;
            by_column.push(ControlPoint { position: dvec3(x, y, z), uv: dvec2(u, v) });
        }
        scanner.expect(b')')?;
    }
    scanner.expect(b')')?;
    skip_editor_keys(scanner)?;
    scanner.expect(b'}')?;
    let points = (0..by_column.len()).map(|index| by_column[index % columns * rows + index / columns]).collect();
    Ok(Primitive::Patch(Patch { line, texture, surface, columns, points }))
}

fn numbers_to_bracket(scanner: &mut Scanner) -> Result<Vec<f64>, Problem> {
    let mut numbers = Vec::new();
    while !scanner.take(b')') {
        numbers.push(scanner.number()?);
    }
    Ok(numbers)
}
