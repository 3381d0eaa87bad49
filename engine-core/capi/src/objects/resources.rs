//! Handles for a game's meshes, materials and images. They keep nothing loaded, and so can tell what has been freed.

use std::sync::{Arc, Weak};

use engine_core::image::Image;
use engine_core::material::Surface;
use engine_core::model::{Deformation, Geometry};
use rustc_hash::FxHashMap;

use super::arena::Arena;
use crate::boundary::failure::Outcome;
use crate::boundary::handle::{Handle, Kind};

/// Weak pointers, which keep their addresses from being used again.
struct Watched<T> {
    main: Weak<T>,
    /// That of a mesh which is skinned or morphed.
    deformation: Option<Weak<Deformation>>,
}

type Addresses = (usize, usize);

impl<T> Watched<T> {
    fn addresses(&self) -> Addresses {
        (self.main.as_ptr().addr(), self.deformation.as_ref().map_or(0, |it| it.as_ptr().addr()))
    }

    fn is_freed(&self) -> bool {
        self.main.strong_count() == 0 || self.deformation.as_ref().is_some_and(|it| it.strong_count() == 0)
    }
}

struct Registry<T> {
    arena: Arena<Watched<T>>,
    handles: FxHashMap<Addresses, Handle>,
    /// Found to be freed, and not yet told of. They keep their places until then.
    freed: Vec<Handle>,
}

impl<T> Registry<T> {
    fn new(kind: Kind, game: Handle) -> Self {
        Self { arena: Arena::new(kind, game), handles: FxHashMap::default(), freed: Vec::new() }
    }

    #[inline]
    fn handle_of(&mut self, main: &Arc<T>, deformation: Option<&Arc<Deformation>>) -> Outcome<u64> {
        let addresses = (Arc::as_ptr(main).addr(), deformation.map_or(0, |it| Arc::as_ptr(it).addr()));
        if let Some(handle) = self.handles.get(&addresses) {
            return Ok(handle.0);
        }
        let watched = Watched { main: Arc::downgrade(main), deformation: deformation.map(Arc::downgrade) };
        let handle = self.arena.insert(watched)?;
        self.handles.insert(addresses, handle);
        Ok(handle.0)
    }

    fn find_freed(&mut self) {
        self.freed.clear();
        self.freed.extend(self.arena.iter().filter(|(_, watched)| watched.is_freed()).map(|(handle, _)| *handle));
    }

    fn next_freed(&mut self) -> Option<Handle> {
        let (handle, watched) = self.arena.remove(self.freed.pop()?.index())?;
        self.handles.remove(&watched.addresses());
        Some(handle)
    }
}

pub struct Resources {
    meshes: Registry<Geometry>,
    materials: Registry<Surface>,
    images: Registry<Image>,
}

impl Resources {
    pub fn new(game: Handle) -> Self {
        Self {
            meshes: Registry::new(Kind::Mesh, game),
            materials: Registry::new(Kind::Material, game),
            images: Registry::new(Kind::Image, game),
        }
    }

    #[inline]
    pub fn mesh(&mut self, geometry: &Arc<Geometry>, deformation: Option<&Arc<Deformation>>) -> Outcome<u64> {
        self.meshes.handle_of(geometry, deformation)
    }

    #[inline]
    pub fn material(&mut self, surface: &Arc<Surface>) -> Outcome<u64> {
        self.materials.handle_of(surface, None)
    }

    pub fn image(&mut self, image: &Arc<Image>) -> Outcome<u64> {
        self.images.handle_of(image, None)
    }

    pub fn optional_image(&mut self, image: Option<&Arc<Image>>) -> Outcome<u64> {
        image.map_or(Ok(0), |image| self.image(image))
    }

    pub fn get_mesh(&self, handle: u64) -> Outcome<(Arc<Geometry>, Option<Arc<Deformation>>)> {
        self.meshes.arena.get(handle, |watched| {
            let deformation = match &watched.deformation {
                Some(deformation) => Some(deformation.upgrade()?),
                None => None,
            };
            Some((watched.main.upgrade()?, deformation))
        })
    }

    pub fn get_material(&self, handle: u64) -> Outcome<Arc<Surface>> {
        self.materials.arena.get(handle, |watched| watched.main.upgrade())
    }

    pub fn get_image(&self, handle: u64) -> Outcome<Arc<Image>> {
        self.images.arena.get(handle, |watched| watched.main.upgrade())
    }

    /// Looks at every mesh and material, of which a level may have very many.
    pub fn find_freed_parts(&mut self) {
        self.meshes.find_freed();
        self.materials.find_freed();
    }

    /// An image can go at any time, with a font or an emitter that the host releases.
    pub fn next_freed(&mut self) -> Option<Handle> {
        if let Some(handle) = self.meshes.next_freed().or_else(|| self.materials.next_freed()) {
            return Some(handle);
        }
        if self.images.freed.is_empty() {
            self.images.find_freed();
        }
        self.images.next_freed()
    }
}
