//! Recognises and retargets generated skeletons, whose true poses are known.

mod conventions;
mod creatures;
mod feet;
mod floor;
mod graphs;
mod humanoids;
mod mannequin;
mod nameless;
mod recognition;
mod scene;
mod stances;

use engine_core::glam::{Affine3A, Quat, Vec3};
use engine_core::model::retarget::Retargeter;
use engine_core::model::{Clip, Model};

fn load(name: &str, text: &str) -> Model {
    let folder = tempfile::tempdir().unwrap();
    Model::load_untextured(&fixtures::write(folder.path(), name, text)).unwrap()
}

#[track_caller]
fn node(model: &Model, name: &str) -> usize {
    model.nodes.iter().position(|node| node.name == name).unwrap_or_else(|| panic!("no node is named {name}"))
}

/// The source's first clip, as one of the target.
#[track_caller]
fn retargeted(source: &Model, target: &Model) -> Clip {
    Retargeter::new(source, target).unwrap().clip(&source.clips[0])
}

/// Where a model's nodes are at one moment.
struct Moment<'a> {
    model: &'a Model,
    placed: Vec<Affine3A>,
}

impl<'a> Moment<'a> {
    fn of(model: &'a Model, clip: &Clip, time: f32) -> Self {
        let mut pose = model.rest_pose();
        clip.apply(time, &mut pose);
        Self { model, placed: model.model_from_nodes(&pose) }
    }

    fn at_rest(model: &'a Model) -> Self {
        Self { model, placed: model.model_from_nodes(&model.rest_pose()) }
    }

    #[track_caller]
    fn position(&self, name: &str) -> Vec3 {
        self.placed[node(self.model, name)].translation.into()
    }

    #[track_caller]
    fn rotation(&self, name: &str) -> Quat {
        self.placed[node(self.model, name)].to_scale_rotation_translation().1.normalize()
    }
}
