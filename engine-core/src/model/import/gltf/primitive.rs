//! Turns one primitive into geometry.

use std::collections::BTreeMap;

use draco_gltf::{DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue};
use glam::{Vec3, Vec4};

use super::data::{Data, Layout, Numbers};
use super::json::{self, item};
use crate::model::deform::Deformation;
use crate::model::{Geometry, Topology};

/// Where a primitive's attributes come from: its accessors, or a Draco stream in their place.
struct Source<'a> {
    data: &'a Data<'a>,
    primitive: &'a json::Primitive,
    unpacked: BTreeMap<String, Numbers>,
}

const INDICES: &str = "indices";

impl Source<'_> {
    fn take(&mut self, name: &str) -> Result<Option<Numbers>, String> {
        let index = if name == INDICES { self.primitive.indices } else { self.primitive.attributes.get(name).copied() };
        self.unpacked.remove(name).map(Ok).or_else(|| index.map(|index| self.data.accessor(index))).transpose()
    }

    fn attribute<const N: usize, T: From<[f32; N]>>(&mut self, name: &str, count: usize) -> Result<Vec<T>, String> {
        let Some(numbers) = self.take(name)? else { return Ok(Vec::new()) };
        let mut elements = numbers.elements();
        if elements.len() < count {
            return Err(format!("{name} has fewer elements than POSITION"));
        }
        elements.truncate(count);
        Ok(elements)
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
    let Some(positions) = source.take("POSITION")? else { return Ok(Default::default()) };
    let positions: Vec<Vec3> = positions.elements();
    let count = positions.len();
    let order: Vec<u32> = match source.take(INDICES)? {
        Some(indices) => indices.values.iter().map(|index| *index as u32).collect(),
        None => (0..count as u32).collect(),
    };
    if let Some(index) = order.iter().find(|index| **index as usize >= count) {
        return Err(format!("an index names vertex {index} of only {count}"));
    }
    let mode = primitive.mode.unwrap_or(4);
    // Draco gives a plain list even for a strip.
    let (topology, indices) = as_list(if mode == 5 && primitive.extensions.draco.is_some() { 4 } else { mode }, order)?;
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
    };
    let mut deformation = Deformation::default();
    for target in &primitive.targets {
        let offsets =
            |name: &str| target.get(name).map_or(Ok(Vec::new()), |index| data.accessor(*index).map(|it| it.elements()));
        deformation.morphs.push([offsets("POSITION")?, offsets("NORMAL")?]);
    }
    for set in 0.. {
        let joints: Vec<[f32; 4]> = source.attribute(&format!("JOINTS_{set}"), count)?;
        let weights: Vec<[f32; 4]> = source.attribute(&format!("WEIGHTS_{set}"), count)?;
        if joints.is_empty() {
            break;
        }
        deformation
            .influences
            .push(joints.into_iter().map(|joints| joints.map(|joint| joint as u16)).zip(weights).collect());
    }
    Ok((geometry, deformation))
}

fn as_list(mode: u32, mut order: Vec<u32>) -> Result<(Topology, Vec<u32>), String> {
    let whole = |size: usize, mut order: Vec<u32>| {
        order.truncate(order.len() / size * size);
        order
    };
    let strip = |(index, v): (usize, &[u32])| if index % 2 == 0 { [v[0], v[1], v[2]] } else { [v[1], v[0], v[2]] };
    Ok(match mode {
        0 => (Topology::Points, order),
        1 => (Topology::Lines, whole(2, order)),
        2 | 3 => {
            order.extend(order.first().copied().filter(|_| mode == 2));
            (Topology::Lines, order.windows(2).flatten().copied().collect())
        }
        4 => (Topology::Triangles, whole(3, order)),
        5 => (Topology::Triangles, order.windows(3).enumerate().flat_map(strip).collect()),
        6 => (Topology::Triangles, order.windows(2).skip(1).flat_map(|edge| [order[0], edge[0], edge[1]]).collect()),
        other => return Err(format!("{other} is not a primitive mode")),
    })
}
