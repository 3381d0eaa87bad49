//! Buffers, views and accessors. No count in the file is trusted for allocation.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};

use super::json::{self, item};
use crate::model::link::Links;

/// Decoded data may be this many times the size of the files, plus the allowance.
const MAX_GROWTH: usize = 256;
const ALLOWANCE: usize = 64 << 20;

// The component types of accessors, by OpenGL's numbers.
const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const INT: u32 = 5124;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

const PAST_THE_END: &str = "an accessor reaches past the end of its data";

type LazyBytes = OnceLock<Result<Vec<u8>, String>>;

/// A glTF file's JSON, and the binary data that it refers to.
pub struct Data<'a> {
    pub root: &'a json::Root,
    pub links: &'a Links<'a>,
    /// The binary chunk of a `.glb`.
    binary: &'a [u8],
    /// Read when first used: a meshopt file names a fallback buffer that need not exist.
    buffers: Vec<LazyBytes>,
    decoded_views: Vec<LazyBytes>,
    /// How many more bytes the file may have us allocate.
    budget: AtomicUsize,
}

/// How the numbers of an accessor lie in its bytes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub component_type: u32,
    pub normalized: bool,
    pub width: usize,
}

/// An accessor's numbers, `width` to an element.
pub struct Numbers {
    pub values: Vec<f64>,
    pub width: usize,
}

impl Numbers {
    pub fn indices(&self) -> Vec<u32> {
        self.values.iter().map(|index| *index as u32).collect()
    }

    /// Each element as `N` floats. Any it lacks are 1, which suits alpha.
    pub fn elements<const N: usize, T: From<[f32; N]>>(&self) -> Vec<T> {
        let element = |given: &[f64]| std::array::from_fn(|index| given.get(index).map_or(1.0, |value| *value as f32));
        self.values.chunks_exact(self.width.max(1)).map(|given| T::from(element(given))).collect()
    }
}

impl Layout {
    fn component_size(self) -> Result<usize, String> {
        match self.component_type {
            BYTE | UNSIGNED_BYTE => Ok(1),
            SHORT | UNSIGNED_SHORT => Ok(2),
            INT | UNSIGNED_INT | FLOAT => Ok(4),
            other => Err(format!("{other} is not a component type")),
        }
    }

    /// One component, from its bytes.
    fn number(self, bytes: &[u8]) -> f64 {
        let (value, scale): (f64, f64) = match (self.component_type, bytes) {
            (BYTE, &[a]) => (a.cast_signed().into(), 127.0),
            (UNSIGNED_BYTE, &[a]) => (a.into(), 255.0),
            (SHORT, &[a, b]) => (i16::from_le_bytes([a, b]).into(), 32767.0),
            (UNSIGNED_SHORT, &[a, b]) => (u16::from_le_bytes([a, b]).into(), 65535.0),
            (FLOAT, &[a, b, c, d]) => return finite_float([a, b, c, d]).into(),
            (_, &[a, b, c, d]) => (u32::from_le_bytes([a, b, c, d]).into(), u32::MAX.into()),
            _ => (0.0, 1.0),
        };
        if self.normalized { (value / scale).max(-1.0) } else { value }
    }

    /// A `stride` of 0 means tightly packed.
    pub fn read(self, bytes: &[u8], offset: usize, stride: usize, count: usize) -> Result<Numbers, String> {
        let size = self.component_size()?;
        let element_size = size * self.width;
        let stride = stride.max(element_size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(element_size));
        let bytes = slice(bytes, offset, length).ok_or(PAST_THE_END)?;
        let mut values = Vec::with_capacity(count * self.width);
        for element in bytes.chunks(stride) {
            values.extend(element[..element_size].chunks_exact(size).map(|component| self.number(component)));
        }
        Ok(Numbers { values, width: self.width })
    }
}

#[inline]
fn finite_float(bytes: [u8; 4]) -> f32 {
    let float = f32::from_le_bytes(bytes);
    if float.is_finite() { float } else { 0.0 }
}

/// How many numbers each of its elements has.
fn width_of(accessor: &json::Accessor) -> Option<usize> {
    match accessor.r#type.as_str() {
        "SCALAR" => Some(1),
        "VEC2" => Some(2),
        "VEC3" => Some(3),
        "VEC4" => Some(4),
        "MAT4" => Some(16),
        _ => None,
    }
}

fn slice(bytes: &[u8], offset: usize, length: usize) -> Option<&[u8]> {
    bytes.get(offset..offset.checked_add(length)?)
}

impl<'a> Data<'a> {
    pub fn new(root: &'a json::Root, links: &'a Links<'a>, binary: &'a [u8], file_size: usize) -> Self {
        let lazy = |count: usize| (0..count).map(|_| OnceLock::new()).collect();
        let budget = AtomicUsize::new(ALLOWANCE + file_size.saturating_mul(MAX_GROWTH));
        let buffers = lazy(root.buffers.len());
        let decoded_views = lazy(root.buffer_views.len());
        Self { root, links, binary, buffers, decoded_views, budget }
    }

    /// Call before allocating `count` things of `size` bytes, where only the file vouches for the count.
    pub fn spend(&self, count: usize, size: usize) -> Result<(), String> {
        let take = |left: usize| left.checked_sub(count.checked_mul(size)?);
        match self.budget.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take) {
            Ok(_) => Ok(()),
            Err(_) => Err("it claims far more data than a file of its size can hold".into()),
        }
    }

    fn buffer(&self, index: usize, offset: usize, length: usize) -> Result<&[u8], String> {
        let bytes = match &item(&self.root.buffers, index, "buffer")?.uri {
            None => self.binary,
            Some(uri) => {
                let read = || {
                    let bytes = self.links.read(uri)?;
                    self.budget.fetch_add(bytes.len().saturating_mul(MAX_GROWTH), Ordering::Relaxed);
                    Ok(bytes)
                };
                self.buffers[index].get_or_init(read).as_deref()?
            }
        };
        slice(bytes, offset, length).ok_or_else(|| format!("buffer {index} is cut off"))
    }

    /// The bytes of a buffer view, decompressed if need be.
    pub fn view(&self, index: usize) -> Result<&[u8], String> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        match &view.extensions.meshopt {
            Some(packed) => Ok(self.decoded_views[index].get_or_init(|| self.unpack(packed)).as_deref()?),
            None => self.buffer(view.buffer, view.byte_offset, view.byte_length),
        }
    }

    fn unpack(&self, packed: &json::Meshopt) -> Result<Vec<u8>, String> {
        let source = self.buffer(packed.buffer, packed.byte_offset, packed.byte_length)?;
        self.spend(packed.count, packed.byte_stride)?;
        let mut bytes = vec![0; packed.count * packed.byte_stride];
        let damaged = |error| format!("meshopt data is damaged: {error}");
        let mode = MeshoptMode::from_name(&packed.mode).map_err(damaged)?;
        let filter = MeshoptFilter::from_name(packed.filter.as_deref().unwrap_or("NONE")).map_err(damaged)?;
        decode_buffer_view(&mut bytes, source, mode, filter, packed.count, packed.byte_stride).map_err(damaged)?;
        Ok(bytes)
    }

    /// The elements of an accessor that a file may leave out. Empty if it does.
    pub fn elements<const N: usize, T: From<[f32; N]>>(&self, accessor: Option<usize>) -> Result<Vec<T>, String> {
        let Some(index) = accessor else { return Ok(Vec::new()) };
        let Some(bytes) = self.plain_bytes(index, FLOAT, N)? else { return Ok(self.accessor(index)?.elements()) };
        let (floats, _) = bytes.as_chunks();
        let (elements, _) = floats.as_chunks::<N>();
        Ok(elements.iter().map(|element| element.map(finite_float).into()).collect())
    }

    /// The numbers of an accessor of indices.
    pub fn indices(&self, index: usize) -> Result<Vec<u32>, String> {
        if let Some(bytes) = self.plain_bytes(index, UNSIGNED_SHORT, 1)? {
            return Ok(bytes.as_chunks().0.iter().map(|short| u16::from_le_bytes(*short).into()).collect());
        }
        if let Some(bytes) = self.plain_bytes(index, UNSIGNED_INT, 1)? {
            return Ok(bytes.as_chunks().0.iter().map(|int| u32::from_le_bytes(*int)).collect());
        }
        Ok(self.accessor(index)?.indices())
    }

    /// An accessor's bytes, if they hold just such elements side by side, as most do. That is quicker to read.
    fn plain_bytes(&self, index: usize, component_type: u32, width: usize) -> Result<Option<&[u8]>, String> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let is_plain = !accessor.normalized && accessor.sparse.is_none();
        if !is_plain || accessor.component_type != component_type || width_of(accessor) != Some(width) {
            return Ok(None);
        }
        let Some(view) = accessor.buffer_view else { return Ok(None) };
        let bytes = self.view(view)?;
        let element_size = Layout { component_type, normalized: false, width }.component_size()? * width;
        if self.root.buffer_views[view].byte_stride > element_size {
            return Ok(None);
        }
        self.spend(accessor.count, width * size_of::<f32>())?;
        slice(bytes, accessor.byte_offset, accessor.count * element_size).map(Some).ok_or_else(|| PAST_THE_END.into())
    }

    pub fn accessor(&self, index: usize) -> Result<Numbers, String> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let unexpected = || format!("accessor {index} has the unexpected type \"{}\"", accessor.r#type);
        let width = width_of(accessor).ok_or_else(unexpected)?;
        let layout = Layout { component_type: accessor.component_type, normalized: accessor.normalized, width };
        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                // Reading a buffer adds to the budget, so that comes before spending.
                let bytes = self.view(view)?;
                self.spend(accessor.count, width * size_of::<f32>())?;
                layout.read(bytes, accessor.byte_offset, self.root.buffer_views[view].byte_stride, accessor.count)?
            }
            None => {
                self.spend(accessor.count, width * size_of::<f32>())?;
                Numbers { values: vec![0.0; accessor.count * width], width }
            }
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, layout, &mut numbers)?;
        }
        Ok(numbers)
    }

    /// Replaces the elements that a sparse accessor lists.
    fn apply_sparse(&self, sparse: &json::Sparse, layout: Layout, numbers: &mut Numbers) -> Result<(), String> {
        let json::Sparse { count, indices, values } = sparse;
        let index_layout = Layout { component_type: indices.component_type, normalized: false, width: 1 };
        let places = index_layout.read(self.view(indices.buffer_view)?, indices.byte_offset, 0, *count)?;
        let replacements = layout.read(self.view(values.buffer_view)?, values.byte_offset, 0, *count)?;
        for (place, replacement) in places.values.iter().zip(replacements.values.chunks_exact(layout.width)) {
            let element = numbers.values.chunks_exact_mut(layout.width).nth(*place as usize);
            element.ok_or("a sparse index is out of range")?.copy_from_slice(replacement);
        }
        Ok(())
    }
}
