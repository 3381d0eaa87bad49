//! Compiled shaders and their uniforms.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use glow::{HasContext, UniformLocation};
use rustc_hash::FxHashMap;

use super::{Gl, GlError};

#[derive(Clone, Copy)]
pub enum Stage {
    Vertex,
    Fragment,
}

impl Stage {
    pub fn define(self) -> &'static str {
        match self {
            Self::Vertex => "VERTEX",
            Self::Fragment => "FRAGMENT",
        }
    }

    /// What the driver is given for this stage of `source`.
    pub fn text(self, source: &str) -> String {
        format!("#version 330 core\n#define {}\n{source}", self.define())
    }
}

pub struct Program {
    gl: Gl,
    name: glow::Program,
    uniforms: FxHashMap<String, UniformLocation>,
}

impl Program {
    /// Compiles `source` twice: with `VERTEX` defined, and with `FRAGMENT`.
    pub fn new(gl: &Gl, source: &str) -> Result<Self, GlError> {
        let name = unsafe { gl.create_program() }?;
        let mut program = Self { gl: gl.clone(), name, uniforms: FxHashMap::default() };
        let mut log = String::new();
        unsafe {
            for (kind, stage) in [(glow::VERTEX_SHADER, Stage::Vertex), (glow::FRAGMENT_SHADER, Stage::Fragment)] {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(shader, &stage.text(source));
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(name, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(name);
            if !gl.get_program_link_status(name) {
                return Err(format!("a shader did not compile: {log}{}", gl.get_program_info_log(name)).into());
            }
            for uniform in (0..gl.get_active_uniforms(name)).filter_map(|index| gl.get_active_uniform(name, index)) {
                if let Some(location) = gl.get_uniform_location(name, &uniform.name) {
                    program.uniforms.insert(uniform.name.trim_end_matches("[0]").to_owned(), location);
                }
            }
        }
        Ok(program)
    }

    pub fn bind(&self) {
        unsafe { self.gl.use_program(Some(self.name)) }
    }

    /// The program must be bound. A uniform that it does not use is passed over.
    pub fn set(&self, name: &str, value: impl Uniform) {
        if let Some(location) = self.uniforms.get(name) {
            value.upload(&self.gl, Some(location));
        }
    }

    /// Points a sampler uniform at a texture unit.
    pub fn set_unit(&self, name: &str, unit: u32) {
        self.set(name, unit as i32);
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        unsafe { self.gl.delete_program(self.name) }
    }
}

pub trait Uniform {
    fn upload(self, gl: &Gl, location: Option<&UniformLocation>);
}

macro_rules! uniforms {
    ($($type:ty => |$value:ident| $call:ident($($argument:expr),*);)*) => {$(
        impl Uniform for $type {
            fn upload(self, gl: &Gl, location: Option<&UniformLocation>) {
                let $value = self;
                unsafe { gl.$call(location, $($argument),*) }
            }
        }
    )*};
}

uniforms! {
    i32 => |value| uniform_1_i32(value);
    u32 => |value| uniform_1_u32(value);
    f32 => |value| uniform_1_f32(value);
    Vec2 => |value| uniform_2_f32_slice(value.as_ref());
    Vec3 => |value| uniform_3_f32_slice(value.as_ref());
    Vec4 => |value| uniform_4_f32_slice(value.as_ref());
    &[Vec3] => |values| uniform_3_f32_slice(bytemuck::cast_slice(values));
    Mat3 => |value| uniform_matrix_3_f32_slice(false, value.as_ref());
    &[Mat3] => |values| uniform_matrix_3_f32_slice(false, bytemuck::cast_slice(values));
    Mat4 => |value| uniform_matrix_4_f32_slice(false, value.as_ref());
}
