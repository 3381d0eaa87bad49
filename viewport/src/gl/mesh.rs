//! Vertex data on the GPU, and the calls that draw it.

use bytemuck::{Pod, Zeroable, cast_slice};
use engine_core::model::{Geometry, Topology};
use glow::HasContext;

use super::{Gl, GlError};

pub struct Buffer {
    gl: Gl,
    name: glow::Buffer,
}

impl Buffer {
    pub fn new(gl: &Gl) -> Result<Self, GlError> {
        Ok(Self { gl: gl.clone(), name: unsafe { gl.create_buffer() }? })
    }

    fn fill(&self, target: u32, bytes: &[u8], usage: u32) {
        unsafe {
            self.gl.bind_buffer(target, Some(self.name));
            self.gl.buffer_data_u8_slice(target, bytes, usage);
        }
    }

    /// The contents of a uniform block.
    pub fn of_uniforms(gl: &Gl, bytes: &[u8]) -> Result<Self, GlError> {
        let buffer = Self::new(gl)?;
        buffer.fill(glow::UNIFORM_BUFFER, bytes, glow::STREAM_DRAW);
        Ok(buffer)
    }

    /// Binds it where a shader's uniform block reads from, unless that is told otherwise.
    pub fn bind_uniforms(&self) {
        unsafe { self.gl.bind_buffer_base(glow::UNIFORM_BUFFER, 0, Some(self.name)) }
    }

    pub fn set_instances(&self, instances: &[Instance]) {
        self.fill(glow::ARRAY_BUFFER, cast_slice(instances), glow::STREAM_DRAW);
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        unsafe { self.gl.delete_buffer(self.name) }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The columns of `world_from_part`.
    pub matrix: [f32; 12],
    /// The object's id in an id buffer, and the part's material slot.
    pub pick: [u32; 2],
}

/// The attribute locations after a geometry's own eight.
const FIRST_INSTANCE_LOCATION: u32 = 8;

/// A geometry on the GPU.
pub struct Mesh {
    gl: Gl,
    array: glow::VertexArray,
    buffers: Vec<Buffer>,
    mode: u32,
    indices: i32,
}

impl Mesh {
    /// One with no vertices, for shaders that make their own.
    pub fn empty(gl: &Gl) -> Result<Self, GlError> {
        let array = unsafe { gl.create_vertex_array() }?;
        Ok(Self { gl: gl.clone(), array, buffers: Vec::new(), mode: glow::TRIANGLE_STRIP, indices: 0 })
    }

    pub fn new(gl: &Gl, geometry: &Geometry) -> Result<Self, GlError> {
        let mut mesh = Self::empty(gl)?;
        mesh.mode = match geometry.topology {
            Topology::Points => glow::POINTS,
            Topology::Lines => glow::LINES,
            Topology::Triangles => glow::TRIANGLES,
        };
        let vertices = geometry.positions.len();
        // The GPU would read past a buffer's end.
        if geometry.indices.iter().all(|index| (*index as usize) < vertices) {
            mesh.indices = geometry.indices.len().try_into().unwrap_or(0);
        }
        let attributes: [(&[f32], usize); 8] = [
            (cast_slice(&geometry.positions), 3),
            (cast_slice(&geometry.normals), 3),
            (cast_slice(&geometry.tangents), 4),
            (cast_slice(&geometry.uvs[0]), 2),
            (cast_slice(&geometry.uvs[1]), 2),
            (cast_slice(&geometry.uvs[2]), 2),
            (cast_slice(&geometry.uvs[3]), 2),
            (cast_slice(&geometry.colors), 4),
        ];
        unsafe { gl.bind_vertex_array(Some(mesh.array)) };
        for (location, (floats, width)) in (0..).zip(attributes) {
            if floats.len() == vertices * width {
                mesh.add_buffer(glow::ARRAY_BUFFER, cast_slice(floats))?;
                unsafe {
                    gl.enable_vertex_attrib_array(location);
                    gl.vertex_attrib_pointer_f32(location, width as i32, glow::FLOAT, false, 0, 0);
                }
            }
        }
        mesh.add_buffer(glow::ELEMENT_ARRAY_BUFFER, cast_slice(&geometry.indices))?;
        for location in FIRST_INSTANCE_LOCATION..FIRST_INSTANCE_LOCATION + 5 {
            unsafe {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_divisor(location, 1);
            }
        }
        Ok(mesh)
    }

    fn add_buffer(&mut self, target: u32, bytes: &[u8]) -> Result<(), GlError> {
        self.buffers.push_mut(Buffer::new(&self.gl)?).fill(target, bytes, glow::STATIC_DRAW);
        Ok(())
    }

    /// Draws it once for each instance in `range`.
    pub fn draw(&self, instances: &Buffer, range: std::ops::Range<usize>) {
        let gl = &self.gl;
        let stride = size_of::<Instance>() as i32;
        let start = range.start as i32 * stride;
        unsafe {
            gl.bind_vertex_array(Some(self.array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(instances.name));
            for column in 0..4 {
                let offset = start + column as i32 * size_of::<[f32; 3]>() as i32;
                gl.vertex_attrib_pointer_f32(FIRST_INSTANCE_LOCATION + column, 3, glow::FLOAT, false, stride, offset);
            }
            let pick_offset = start + std::mem::offset_of!(Instance, pick) as i32;
            gl.vertex_attrib_pointer_i32(FIRST_INSTANCE_LOCATION + 4, 2, glow::UNSIGNED_INT, stride, pick_offset);
            gl.draw_elements_instanced(self.mode, self.indices, glow::UNSIGNED_INT, 0, range.len() as i32);
        }
    }

    /// Four corners, which the shader places by `gl_VertexID`.
    pub fn draw_quad(&self) {
        self.draw_quads(1);
    }

    pub fn draw_quads(&self, count: usize) {
        unsafe {
            self.gl.bind_vertex_array(Some(self.array));
            self.gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, count as i32);
        }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        unsafe { self.gl.delete_vertex_array(self.array) }
    }
}
