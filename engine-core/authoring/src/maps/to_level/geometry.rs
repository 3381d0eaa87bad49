//! A map's brushes and patches, in the level's world space.

use engine_core::assets::AssetRef;
use engine_core::document::Record;
use engine_core::level::{Brush, BrushFace, BrushRole, Patch, PatchPoint, UvMapping};
use engine_core::solids::{Bounds, Error, MAX_COORDINATE, Plane, Solid};
use glam::{DAffine3, DVec3, dvec2};
use quake_formats::{Problem, map};

use crate::maps::keys::Keys;
use crate::maps::space::{Units, y_up};
use crate::maps::tools::{self, Family, NO_TEXTURE, Purpose};

/// How a face shows its texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Finish {
    pub is_liquid: bool,
    /// In percent, if the map makes it see-through.
    pub opacity: Option<u8>,
}

/// Gives the material for a texture's name. It may give none.
pub type Materials<'a> = &'a mut dyn FnMut(&str, Finish) -> AssetRef;

pub struct Shape {
    pub line: usize,
    form: Form,
}

enum Form {
    /// The brush has no faces of its own yet.
    Brush(Brush, Solid<BrushFace>),
    Patch(Patch),
}

impl Shape {
    /// The mean of its corners.
    pub fn center(&self) -> DVec3 {
        match &self.form {
            Form::Brush(_, solid) => solid.vertices().iter().sum::<DVec3>() / solid.vertices().len() as f64,
            Form::Patch(patch) => patch.points.iter().map(|it| it.position).sum::<DVec3>() / patch.points.len() as f64,
        }
    }

    /// The point that its entity turns about, if it is an origin brush.
    pub fn marked_origin(&self) -> Option<DVec3> {
        let Form::Brush(_, solid) = &self.form else { return None };
        let marks = |face: &BrushFace| tools::marks_origin(&face.texture, face.contents as u32);
        solid.faces().iter().all(|face| marks(&face.data)).then(|| solid.bounds().center())
    }

    /// The record of an entity that stands at `origin` and has this shape.
    pub fn record(&self, origin: DVec3) -> Result<Record, Error> {
        match &self.form {
            Form::Brush(brush, solid) => {
                let brush = brush.with_world_solid(solid, DAffine3::from_translation(origin))?;
                Ok(Record::default().with_name("Brush").with_component(&brush))
            }
            Form::Patch(patch) => {
                let mut patch = patch.clone();
                for point in &mut patch.points {
                    point.position = point.position - origin + 0.0;
                }
                Ok(Record::default().with_name("Patch").with_component(&patch))
            }
        }
    }
}

pub fn left_out(line: usize, noun: &str, error: Error) -> Problem {
    Problem::new(line, format!("a {noun} is left out, because {error}"))
}

/// Faces that were copied without a brush.
pub fn loose_faces(faces: &[map::Face], family: Family, units: Units, materials: Materials) -> Vec<BrushFace> {
    let mut painter = Painter { family, units, materials, warnings: Vec::new() };
    let painted = |face: &map::Face| {
        let mut painted = painter.face(face, plane_of(face, units)?);
        painted.undrawn = !family.purpose(&face.texture, face.surface).is_drawn();
        painted.material = painter.material(&face.texture, face.surface, None);
        Some(painted)
    };
    faces.iter().filter_map(painted).collect()
}

/// `None` if its points lie on one line.
fn plane_of(face: &map::Face, units: Units) -> Option<Plane> {
    Plane::through(units.to_level(face.points[0]), y_up(map::normal_of(face.points)))
}

/// Gives faces their materials, and brushes their roles.
pub struct Painter<'a> {
    pub family: Family,
    pub units: Units,
    pub materials: Materials<'a>,
    pub warnings: Vec<Problem>,
}

impl Painter<'_> {
    /// Those that are degenerate are left out, with a warning.
    pub fn shapes(&mut self, entity: &map::Entity, keys: &Keys) -> Vec<Shape> {
        let mut shapes = Vec::new();
        let opacity = opacity_of(keys);
        let smoothing = smoothing_of(keys);
        for brush in &entity.brushes {
            match self.brush(brush, keys.class(), opacity) {
                Ok((role, solid)) => {
                    let form = Form::Brush(Brush { role, smoothing, ..Brush::default() }, solid);
                    shapes.push(Shape { line: brush.line, form });
                }
                Err(error) => self.warnings.push(left_out(brush.line, "brush", error)),
            }
        }
        for patch in &entity.patches {
            match self.patch(patch, opacity) {
                Ok(own) => shapes.push(Shape { line: patch.line, form: Form::Patch(own) }),
                Err(error) => self.warnings.push(left_out(patch.line, "patch", error)),
            }
        }
        shapes
    }

    fn brush(
        &mut self,
        brush: &map::Brush,
        class: &str,
        opacity: Option<u8>,
    ) -> Result<(BrushRole, Solid<BrushFace>), Error> {
        if brush.faces.iter().any(|face| face.points.iter().any(|point| !point.is_finite())) {
            return Err(Error::NotFinite);
        }
        // Compilers pass over a face that has no plane.
        let solid =
            Solid::from_planes(brush.faces.iter().filter_map(|face| Some((plane_of(face, self.units)?, face))))?;
        let purposes = solid.faces().iter().map(|face| self.family.purpose(&face.data.texture, face.data.surface));
        let purposes: Vec<_> = purposes.collect();
        let role = tools::role(class, &purposes);
        let is_shown = role.is_drawn();
        let mut painted = solid.map(|face| self.face(face.data, face.plane));
        for (index, (face, purpose)) in solid.faces().iter().zip(purposes).enumerate() {
            let own = painted.data_mut(index);
            own.undrawn = is_shown && !purpose.is_drawn();
            if is_shown {
                own.material = self.material(&face.data.texture, face.data.surface, opacity);
            }
        }
        Ok((role, painted))
    }

    fn face(&self, face: &map::Face, plane: Plane) -> BrushFace {
        let [u, v] = face.projection.axes;
        let per_metre = |axis: map::Axis| y_up(axis.gradient) * self.units.per_metre();
        let counts_texels = !face.projection.is_in_repeats;
        let uv = UvMapping { u: per_metre(u), v: per_metre(v), offset: dvec2(u.offset, v.offset), counts_texels };
        let is_bare = face.texture == NO_TEXTURE;
        BrushFace {
            uv: if is_bare { uv.in_repeats(UvMapping::PLACEHOLDER_SIZE) } else { uv },
            texture: if is_bare { "".into() } else { face.texture.clone() },
            contents: face.surface.contents.into(),
            flags: face.surface.flags.into(),
            value: face.surface.value.into(),
            ..BrushFace::on(plane)
        }
    }

    /// A tool's texture needs none.
    fn material(&mut self, texture: &str, surface: map::Surface, opacity: Option<u8>) -> AssetRef {
        let purpose = self.family.purpose(texture, surface);
        if !purpose.is_drawn() || texture == NO_TEXTURE || texture.is_empty() {
            return AssetRef::default();
        }
        let opacity = opacity.or(self.family.opacity(surface));
        (self.materials)(texture, Finish { is_liquid: purpose == Purpose::Liquid, opacity })
    }

    fn patch(&mut self, patch: &map::Patch, opacity: Option<u8>) -> Result<Patch, Error> {
        let point =
            |point: &map::ControlPoint| PatchPoint { position: self.units.to_level(point.position), uv: point.uv };
        let points: Vec<_> = patch.points.iter().map(point).collect();
        if points.iter().any(|point| !point.position.is_finite() || !point.uv.is_finite()) {
            return Err(Error::NotFinite);
        }
        let bounds = Bounds::of(points.iter().map(|point| point.position));
        if bounds.max.max(-bounds.min).max_element() > MAX_COORDINATE {
            return Err(Error::TooFar);
        }
        Ok(Patch {
            material: self.material(&patch.texture, patch.surface, opacity),
            undrawn: !self.family.purpose(&patch.texture, patch.surface).is_drawn(),
            texture: patch.texture.clone(),
            contents: patch.surface.contents.into(),
            flags: patch.surface.flags.into(),
            value: patch.surface.value.into(),
            columns: patch.columns as u32,
            points,
        })
    }
}

/// In percent, from Quake's `alpha` or from Half-Life's `renderamt`.
fn opacity_of(keys: &Keys) -> Option<u8> {
    let is_blended = keys.number("rendermode").is_some_and(|mode| [1.0, 2.0, 3.0, 5.0].contains(&mode));
    let amount = if is_blended { keys.number("renderamt").map(|amount| amount / 255.0) } else { None };
    let alpha = keys.number("alpha").or(keys.number("_alpha")).filter(|alpha| *alpha > 0.0);
    amount.or(alpha).map(|share| (share * 100.0).round() as u8).filter(|percent| *percent < 100)
}

/// In degrees, from the keys by which light compilers round an entity's edges off.
fn smoothing_of(keys: &Keys) -> f32 {
    const DEFAULT: f64 = 89.0;
    let is_on = keys.number("_phong").is_some_and(|phong| phong > 0.0);
    let angle = keys.number("_phong_angle").or(keys.number("_shadeangle")).filter(|angle| *angle > 0.0);
    angle.unwrap_or(if is_on { DEFAULT } else { 0.0 }).min(180.0) as f32
}
