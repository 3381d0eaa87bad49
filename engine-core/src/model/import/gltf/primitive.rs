//! Turns one primitive into geometry.

use std::collections::BTreeMap;

use draco_gltf::{DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue};
use glam::{Vec3, Vec4};
use serde::Deserialize;

use super::data::{Data, Layout, Numbers};
use super::json::{self, item};
use crate::model::deform::Deformation;
use crate::model::{BuiltModel, Geometry, Lod, Topology};

/// Where a primitive's attributes come from: its accessors, or a Draco stream in their place.
struct Source<'a> {
    data: &'a Data<'a>,
    primitive: &'a json::Primitive,
    /// What was decoded from Draco, by attribute.
    unpacked: BTreeMap<String, Numbers>,
}

/// Stands for the index buffer among the attributes' names.
const INDICES: &str = "indices";

// The modes of primitives, by OpenGL's numbers.
const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

impl Source<'_> {
    /// The elements of an attribute. `None` if the primitive lacks it.
    fn take<const N: usize, T: From<[f32; N]>>(&mut self, name: &str) -> Result<Option<Vec<T>>, String> {
        if let Some(numbers) = self.unpacked.remove(name) {
            return Ok(Some(numbers.elements()));
        }
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        self.data.elements(Some(accessor)).map(Some)
    }

    /// An attribute's element for each of `count` vertices. Empty if the primitive lacks it.
    fn attribute<const N: usize, T: From<[f32; N]>>(&mut self, name: &str, count: usize) -> Result<Vec<T>, String> {
        let Some(mut elements) = self.take(name)? else { return Ok(Vec::new()) };
        if elements.len() < count {
            return Err(format!("{name} has fewer elements than POSITION"));
        }
        elements.truncate(count);
        Ok(elements)
    }

    /// The primitive's indices as a plain list, for `count` vertices.
    fn indices(&mut self, count: usize) -> Result<(Topology, Vec<u32>), String> {
        let order = match (self.unpacked.remove(INDICES), self.primitive.indices) {
            (Some(numbers), _) => checked_indices(numbers.indices(), count)?,
            (None, Some(accessor)) => checked_indices(self.data.indices(accessor)?, count)?,
            (None, None) => (0..count as u32).collect(),
        };
        let mode = match self.primitive.mode.unwrap_or(TRIANGLES) {
            // Draco gives a plain list even for a strip.
            TRIANGLE_STRIP if self.primitive.extensions.draco.is_some() => TRIANGLES,
            mode => mode,
        };
        as_list(mode, order)
    }

    /// The levels of detail that a build gave it, for `count` vertices.
    fn lods(&self, count: usize) -> Result<Vec<Lod>, String> {
        let Some(given) = self.primitive.extras.get(BuiltModel::LODS_KEY) else { return Ok(Vec::new()) };
        let given = Vec::<json::Lod>::deserialize(given).map_err(|error| format!("its LODs are damaged: {error}"))?;
        let mut lods = Vec::new();
        for json::Lod { indices, error } in given {
            let (_, indices) = as_list(TRIANGLES, checked_indices(self.data.indices(indices)?, count)?)?;
            lods.push(Lod { indices, error });
        }
        Ok(lods)
    }

    /// The primitive's morph targets and skin weights, for `count` vertices.
    fn deformation(&mut self, count: usize) -> Result<Deformation, String> {
        let mut deformation = Deformation::default();
        for target in &self.primitive.targets {
            let offsets = |name: &str| self.data.elements(target.get(name).copied());
            deformation.morphs.push([offsets("POSITION")?, offsets("NORMAL")?]);
        }
        for set in 0.. {
            let joints: Vec<[f32; 4]> = self.attribute(&format!("JOINTS_{set}"), count)?;
            let weights: Vec<[f32; 4]> = self.attribute(&format!("WEIGHTS_{set}"), count)?;
            if joints.is_empty() {
                break;
            }
            let joints = joints.into_iter().map(|four| four.map(|joint| joint as u16));
            deformation.influences.push(joints.zip(weights).collect());
        }
        Ok(deformation)
    }

    fn unpack_draco(&mut self, extension: &serde_json::Value) -> Result<(), String> {
        let damaged = |error: draco_gltf::Error| format!("Draco data is damaged: {error}");
        let extension = JsonValue::parse(extension.to_string().as_bytes())?;
        let extension = DracoPrimitiveExtension::from_json(&extension).map_err(damaged)?;
        let stream = self.data.view(extension.buffer_view())?;
        let accessors = &self.data.root.accessors;
        let mut contract = DracoPrimitiveContract::new();
        for (name, index) in &self.primitive.attributes {
            let accessor = item(accessors, *index, "accessor")?;
            self.data.spend(accessor.count, size_of::<Vec4>())?;
            contract = contract.with_attribute(name, accessor.count as u64, accessor.normalized);
        }
        if let Some(index) = self.primitive.indices {
            contract = contract.with_indices(item(accessors, index, "accessor")?.count as u64);
        }
        let packed = extension.decode(stream, &contract).map_err(damaged)?;
        for attribute in packed.attributes() {
            let component_type = attribute.component_type().to_gltf();
            let layout =
                Layout { component_type, normalized: attribute.normalized(), width: attribute.components().into() };
            self.unpacked.insert(attribute.semantic().into(), layout.read(attribute.bytes(), 0, 0, attribute.count())?);
        }
        if let Some(indices) = packed.indices() {
            let layout = Layout { component_type: indices.component_type().to_gltf(), normalized: false, width: 1 };
            self.unpacked.insert(INDICES.into(), layout.read(indices.bytes(), 0, 0, indices.count())?);
        }
        Ok(())
    }
}

pub fn read(data: &Data, primitive: &json::Primitive) -> Result<(Geometry, Deformation), String> {
    let mut source = Source { data, primitive, unpacked: BTreeMap::new() };
    if let Some(extension) = &primitive.extensions.draco {
        source.unpack_draco(extension)?;
    }
    let Some(positions) = source.take::<3, Vec3>("POSITION")? else { return Ok(Default::default()) };
    let count = positions.len();
    let (topology, indices) = source.indices(count)?;
    let mut uvs: [_; Geometry::UV_SETS] = Default::default();
    for (set, own) in uvs.iter_mut().enumerate() {
        *own = source.attribute(&format!("TEXCOORD_{set}"), count)?;
    }
    let geometry = Geometry {
        topology,
        indices,
        positions,
        normals: source.attribute("NORMAL", count)?,
        tangents: source.attribute("TANGENT", count)?,
        uvs,
        colors: source.attribute("COLOR_0", count)?,
        lods: if topology == Topology::Triangles { source.lods(count)? } else { Vec::new() },
    };
    Ok((geometry, source.deformation(count)?))
}

fn checked_indices(indices: Vec<u32>, vertex_count: usize) -> Result<Vec<u32>, String> {
    match indices.iter().find(|index| **index as usize >= vertex_count) {
        Some(index) => Err(format!("an index names vertex {index} of only {vertex_count}")),
        None => Ok(indices),
    }
}

/// Unrolls strips, loops and fans, and drops an unfinished last line or triangle.
fn as_list(mode: u32, mut order: Vec<u32>) -> Result<(Topology, Vec<u32>), String> {
    match mode {
        POINTS => Ok((Topology::Points, order)),
        LINES => {
            order.truncate(order.len() / 2 * 2);
            Ok((Topology::Lines, order))
        }
        LINE_LOOP | LINE_STRIP => {
            if mode == LINE_LOOP
                && let Some(&first) = order.first()
            {
                order.push(first);
            }
            Ok((Topology::Lines, order.windows(2).flatten().copied().collect()))
        }
        TRIANGLES => {
            order.truncate(order.len() / 3 * 3);
            Ok((Topology::Triangles, order))
        }
        TRIANGLE_STRIP => {
            // Every other triangle of a strip is wound backwards.
            let triangle = |(index, &[a, b, c]): (usize, &[u32; 3])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] };
            Ok((Topology::Triangles, order.array_windows().enumerate().flat_map(triangle).collect()))
        }
        TRIANGLE_FAN => {
            let indices = order.array_windows().skip(1).flat_map(|&[from, to]| [order[0], from, to]).collect();
            Ok((Topology::Triangles, indices))
        }
        other => Err(format!("{other} is not a primitive mode")),
    }
}
