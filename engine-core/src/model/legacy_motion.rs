//! The skins and clips of FBX files. A node's index is one less than ufbx's, which counts a root of its own.

use glam::{Affine3A, Mat4};

use super::clip::{Channel, Interpolation, Property};
use super::deform::{Deformation, Skin};
use super::legacy::vector;
use super::{Clip, unique_names};

const MOST_INFLUENCES: usize = 8;

pub fn skins(scene: &ufbx::Scene) -> Vec<Skin> {
    let joint = |cluster: &ufbx::SkinCluster| {
        let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = cluster.geometry_to_bone;
        let bind = Affine3A::from_cols_array(
            &[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23].map(|it| it as f32),
        );
        (
            cluster.bone_node.as_ref().map_or(0, |node| node.element.typed_id.saturating_sub(1) as usize),
            Mat4::from(bind),
        )
    };
    scene.skin_deformers.iter().map(|skin| Skin(skin.clusters.iter().map(|cluster| joint(cluster)).collect())).collect()
}

/// `vertices` gives the mesh's own vertex for each of ours.
pub fn deformation(mesh: &ufbx::Mesh, vertices: &[u32]) -> Deformation {
    let Some(skin) = mesh.skin_deformers.first() else { return Deformation::default() };
    let set = |first: usize| {
        let of_vertex = |vertex: &u32| {
            let own = skin
                .vertices
                .get(*vertex as usize)
                .and_then(|it| skin.weights.get(it.weight_begin as usize..)?.get(..it.num_weights as usize));
            let four: [_; 4] = std::array::from_fn(|at| own.and_then(|own| own.get(first + at)));
            (
                four.map(|it| it.map_or(0, |it| it.cluster_index as u16)),
                four.map(|it| it.map_or(0.0, |it| it.weight as f32)),
            )
        };
        vertices.iter().map(of_vertex).collect()
    };
    Deformation {
        influences: (0..skin.max_weights_per_vertex.min(MOST_INFLUENCES)).step_by(4).map(set).collect(),
        morphs: Vec::new(),
    }
}

/// Takes with no motion, such as Mixamo's "Take 001", are left out.
pub fn clips(scene: &ufbx::Scene) -> Result<Vec<Clip>, Box<ufbx::Error>> {
    let (names, mut clips) =
        (unique_names(scene.anim_stacks.iter().map(|stack| Some(&*stack.element.name)), "Clip"), Vec::new());
    for (stack, name) in scene.anim_stacks.iter().zip(names) {
        let baked =
            ufbx::bake_anim(scene, &stack.anim, ufbx::BakeOpts { trim_start_time: true, ..Default::default() })?;
        let mut channels = Vec::new();
        for (node, keys) in baked.nodes.iter().filter_map(|keys| Some((keys.typed_id.checked_sub(1)? as usize, keys))) {
            let mut add = |property, width, times: Vec<f64>, values: Vec<f32>| {
                let times: Vec<_> = times.into_iter().map(|time| time as f32).collect();
                channels.extend((!times.is_empty()).then_some(Channel {
                    node,
                    property,
                    interpolation: Interpolation::Linear,
                    width,
                    times,
                    values,
                }));
            };
            for (property, keys) in
                [(Property::Translation, &keys.translation_keys), (Property::Scale, &keys.scale_keys)]
            {
                add(
                    property,
                    3,
                    keys.iter().map(|key| key.time).collect(),
                    keys.iter().flat_map(|key| vector(key.value).to_array()).collect(),
                );
            }
            let turns = keys
                .rotation_keys
                .iter()
                .flat_map(|key| [key.value.x, key.value.y, key.value.z, key.value.w].map(|it| it as f32));
            add(Property::Rotation, 4, keys.rotation_keys.iter().map(|key| key.time).collect(), turns.collect());
        }
        let duration = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        clips.extend((!channels.is_empty()).then(|| Clip {
            given_name: Some(name.clone()),
            name,
            duration,
            start: 0.0,
            channels: channels.into(),
        }));
    }
    Ok(clips)
}
