//! Saving a picture of an asset or of the open level, as `quintet render` does.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use authoring::outputs::Monitor;
use authoring::picture::{self, Picture};
use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, Load, Sources};
use engine_core::document::Document;
use glam::{UVec2, uvec2};
use viewport::{AssetPreview, CameraView};

use crate::widgets::Choice;
use crate::window::dialogs::{FileRequest, Purpose};
use crate::{Pick, Workspace, icons};

const SIZES: [UVec2; 7] = [
    uvec2(1280, 720),
    uvec2(1920, 1080),
    uvec2(3840, 2160),
    uvec2(256, 256),
    uvec2(512, 512),
    uvec2(1024, 1024),
    uvec2(2048, 2048),
];

/// What a picture is to show.
#[derive(Clone)]
struct Subject {
    preview: Rc<AssetPreview>,
    /// Without one, it is framed.
    view: Option<CameraView>,
    source: PathBuf,
}

impl Workspace {
    /// Asks for a size and a file, and draws the open level as a game would show it from `view`.
    pub fn save_picture_of_level(&mut self, view: CameraView) {
        let level = Document::clone(&self.tab.document);
        let catalog = self.project.assets.catalog().clone();
        let source = self.tab.document.path().map_or_else(|| self.file_name().into(), Path::to_owned);
        let load = move |_: &_| AssetPreview::of_document(&level, catalog);
        self.spawn("Loading the level", load, move |this, preview| {
            this.ask_for_picture_size(Subject { preview: preview.into(), view: Some(view), source });
        });
    }

    /// As [`Self::save_picture_of_level`], for the file that is chosen in Assets: framed, or through one of its cameras.
    pub(crate) fn save_picture_of_file(&mut self) {
        let Some(path) = self.project.browser.focus() else { return };
        let source = self.project.index().file(path);
        let file = source.clone();
        let load = move |_: &_| AssetPreview::load(&file, &Sources::for_project(&file));
        self.spawn("Loading the asset", load, |this, loaded| match loaded {
            Ok(preview) => this.ask_for_picture_camera(Subject { preview: preview.into(), view: None, source }),
            Err(problem) => this.report(&problem),
        });
    }

    fn ask_for_picture_camera(&mut self, subject: Subject) {
        if subject.preview.cameras.is_empty() {
            return self.ask_for_picture_size(subject);
        }
        let choice = |value, icon, label: &str| Choice { value, icon, label: label.to_owned(), detail: String::new() };
        let mut choices = vec![choice(None, icons::CORNERS_OUT, "Outside")];
        for camera in &subject.preview.cameras {
            choices.push(choice(Some(camera.view()), icons::VIDEO_CAMERA, &camera.path));
        }
        self.window.choose(Pick::new("Take the picture from", choices, move |this: &mut Self, view| {
            this.ask_for_picture_size(Subject { view, ..subject });
        }));
    }

    fn ask_for_picture_size(&mut self, subject: Subject) {
        let choice = |value: UVec2| {
            let label = format!("{}×{}", value.x, value.y);
            Choice { value, icon: icons::IMAGE, label, detail: String::new() }
        };
        self.window.choose(Pick::new("Size of the picture", SIZES.map(choice).into(), |this: &mut Self, size| {
            let (folder, _) = this.proposed_export(".png");
            let name = format!("{}.png", AssetKind::title(&subject.source.to_string_lossy()));
            let request = FileRequest::new("Save as .png, or as .hdr for linear light", Purpose::Save(name), folder);
            this.pick_one(request.ending_in(&[".png", ".hdr"]), move |this, out| this.save_picture(subject, size, out));
        }));
    }

    fn save_picture(&mut self, Subject { preview, view, source }: Subject, size: UVec2, out: PathBuf) {
        let (view, settings) = preview.shot(view, size);
        let renderer = &mut self.services.renderer;
        let drawn = if picture::holds_radiance(&out) {
            renderer.radiance(&preview.scene, &view, &settings).map(Picture::Radiance)
        } else {
            renderer.image(&preview.scene, &view, &settings).map(Picture::Screen)
        };
        let warnings = preview.warnings.clone();
        let done = format!("Saved {}", self.project.short_path(&out));
        self.queue_export(out, done, move |out, progress| {
            let drawn = drawn.map_err(|error| Diagnostic::error(out, error))?;
            let outputs = picture::claim(out, &source)?;
            let bytes = picture::encode(&drawn, out, &source)?;
            progress.commit()?;
            outputs.write(&[(out.to_owned(), bytes)])?;
            Ok(warnings)
        });
    }
}
