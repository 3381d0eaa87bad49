//! Clip edits: import settings that mirror a clip, close its loop, change its root motion or make it additive.

mod additive;
mod body;
mod footing;
mod keys;
mod looping;
mod mirror;
mod morphs;
mod root_motion;
mod settings;
mod travel;

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::FxHashMap;

use self::mirror::Mirror;
pub use self::settings::{AdditiveBase, ClipEdit, ClipName, RootMotionEdit};
use super::Clip;
use crate::Diagnostic;
use crate::model::rig::{MAX_JOINTS, Rig};
use crate::model::{Model, Pose};

/// The numbers in the keys of all the clips that a model's edits are made on, which is 1 GiB of them.
const MAX_EDITED_NUMBERS: usize = 1 << 28;

/// What all the edits of one model share.
struct Editor<'a> {
    model: &'a Model,
    rig: Rig,
    mirror: OnceCell<Mirror>,
    /// The model's clips, as the edits so far have left them.
    clips: Vec<Clip>,
    by_name: FxHashMap<String, usize>,
    faults: Vec<String>,
}

impl Model {
    /// Makes each edit in turn. A part of one that cannot be made is left out, with a warning about `path`.
    pub(in crate::model) fn edit_clips(&mut self, edits: &[ClipEdit], path: &Path) {
        if edits.is_empty() {
            return;
        }
        let mut editor = Editor {
            model: self,
            rig: Rig::of(self),
            mirror: OnceCell::new(),
            clips: self.clips.clone(),
            by_name: self.clips.iter().enumerate().map(|(index, clip)| (clip.name.clone(), index)).collect(),
            faults: Vec::new(),
        };
        editor.make_all(edits);
        let Editor { clips, faults, .. } = editor;
        self.clips = clips;
        self.warnings.extend(faults.into_iter().map(|cause| Diagnostic::warning(path, cause)));
    }
}

impl Editor<'_> {
    fn clip(&self, name: &str) -> Option<&Clip> {
        Some(&self.clips[*self.by_name.get(name)?])
    }

    fn make_all(&mut self, edits: &[ClipEdit]) {
        let mut numbers = 0;
        for edit in edits.iter().filter(|edit| !edit.clip.0.is_empty()) {
            let name = edit.result();
            let Some(source) = self.clip(&edit.clip.0) else {
                self.faults.push(format!("it has no clip named \"{}\" to edit", edit.clip.0));
                continue;
            };
            numbers += source.channels.iter().map(|channel| channel.times.len() + channel.values.len()).sum::<usize>();
            if numbers > MAX_EDITED_NUMBERS {
                self.faults.push(format!("the edit of \"{name}\" and those after it pass the limit of 1 GiB of keys"));
                return;
            }
            if name != edit.clip.0 && self.clip(name).is_some() {
                self.faults.push(format!("an edit of \"{}\" is saved as \"{name}\", which is taken", edit.clip.0));
                continue;
            }
            let source = Clip { name: name.to_owned(), given_name: Some(name.to_owned()), ..source.clone() };
            let edited = self.edited(source, edit);
            match self.by_name.get(name) {
                Some(index) => self.clips[*index] = edited,
                None => {
                    self.by_name.insert(name.to_owned(), self.clips.len());
                    self.clips.push(edited);
                }
            }
        }
    }

    fn edited(&mut self, mut clip: Clip, edit: &ClipEdit) -> Clip {
        let model = self.model;
        if edit.mirror && self.rig.joints().len() > MAX_JOINTS {
            self.faults.push(format!("\"{}\" is not mirrored: the limit for that is {MAX_JOINTS} joints", clip.name));
        } else if edit.mirror {
            clip = self.mirror.get_or_init(|| Mirror::of(model, &self.rig)).clip(model, &clip);
        }
        if edit.start_at_origin {
            clip = root_motion::started_at_origin(model, &self.rig, &clip);
        }
        if edit.close_loop {
            clip = looping::closed(model, &self.rig, &clip);
        }
        match root_motion::edited(model, &self.rig, &clip, &edit.root_motion) {
            Ok(edited) => clip = edited,
            Err(cause) => self.faults.push(format!("the root motion of \"{}\" stays as it is: {cause}", clip.name)),
        }
        match self.base_pose(&clip, &edit.additive) {
            Ok(Some(base)) => clip = clip.relative_to(&base, model),
            Ok(None) => {}
            Err(cause) => self.faults.push(format!("\"{}\" is not made additive: {cause}", clip.name)),
        }
        clip
    }

    fn base_pose(&self, clip: &Clip, base: &AdditiveBase) -> Result<Option<Pose>, String> {
        let mut pose = self.model.rest_pose();
        match base {
            AdditiveBase::Off => return Ok(None),
            AdditiveBase::RestPose => {}
            AdditiveBase::FirstFrame => clip.apply(0.0, &mut pose),
            AdditiveBase::Frame { time } => clip.apply(*time, &mut pose),
            AdditiveBase::OtherClip { clip: ClipName(name), .. } if name.is_empty() => {
                return Err("no base clip is chosen".to_owned());
            }
            AdditiveBase::OtherClip { clip: ClipName(name), time } => {
                let other = self.clip(name).ok_or_else(|| format!("there is no clip named \"{name}\""))?;
                other.apply(*time, &mut pose);
            }
        }
        Ok(Some(pose))
    }
}
