//! Captures a scene's reflection probes: all at once, or a little in each frame of a window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine_core::Bounds;
use engine_core::assets::{Assets, Catalog};
use engine_core::bake::ProbeBake;
use engine_core::document::{Document, RecordId};
use engine_core::image::Image;

use super::Renderer;
use super::settings::Settings;
use crate::gl::GlError;
use crate::scene::{LevelScene, Scene};

/// A window starts no further face once a frame has spent this long on them.
const TIME_PER_FRAME: Duration = Duration::from_millis(8);

impl Renderer {
    /// Captures the probes that are missing or outdated.
    pub fn capture_probes(&mut self, scene: &Scene) -> Result<(), GlError> {
        if scene.probes.is_up_to_date() {
            return Ok(());
        }
        let bounds = scene.bounds();
        while !scene.probes.is_up_to_date() {
            self.capture_face(scene, &bounds)?;
        }
        Ok(())
    }

    /// Does a frame's share of [`Self::capture_probes`], unless the scene is still changing. Returns whether to call again.
    pub fn capture_probes_gradually(&mut self, scene: &Scene) -> bool {
        if scene.probes.is_up_to_date() {
            return false;
        }
        if !scene.probes.has_settled() {
            return !scene.probes.is_held();
        }
        let start = Instant::now();
        let bounds = scene.bounds();
        loop {
            if let Err(error) = self.capture_face(scene, &bounds) {
                log::error!("cannot capture the reflection probes: {error}");
                scene.probes.give_up();
            }
            if scene.probes.is_up_to_date() || start.elapsed() >= TIME_PER_FRAME {
                return !scene.probes.is_up_to_date();
            }
        }
    }

    /// Captures every probe of a level that has its prefabs filled in.
    ///
    /// `goes_on` is told the share that is done. If it says no, the result is `None`.
    pub fn bake_probes(
        &mut self,
        level: &Document,
        catalog: &Arc<Catalog>,
        goes_on: impl Fn(f32) -> bool,
    ) -> Result<Option<ProbeBake>, GlError> {
        let scene = &LevelScene::loaded(level, &mut Assets::new(catalog.clone())).scene;
        let bounds = scene.bounds();
        let mut bake = ProbeBake::default();
        while !scene.probes.is_up_to_date() {
            if !goes_on(scene.probes.share_done()) {
                return Ok(None);
            }
            bake.panoramas.extend(self.capture_face(scene, &bounds)?);
        }
        Ok(Some(bake))
    }

    /// Returns a probe's panorama, if this was its last face.
    fn capture_face(&mut self, scene: &Scene, bounds: &Bounds) -> Result<Option<(RecordId, Image)>, GlError> {
        let Some(view) = scene.probes.next_view(bounds) else {
            scene.probes.give_up();
            return Ok(None);
        };
        let settings = Settings { is_probe_capture: true, linear: true, editing_aids: false, ..Settings::default() };
        let mut target = std::mem::take(&mut self.capture_target);
        self.draw(&mut target, scene, &view, view.size.as_uvec2(), &settings)?;
        self.gpu.stats.probe_faces += 1;
        let completed = scene.probes.add_face(target.to_radiance());
        self.gpu.gl.release();
        // Its shadow map serves the next face too.
        if !scene.probes.is_up_to_date() {
            self.capture_target = target;
        }
        Ok(completed)
    }
}
