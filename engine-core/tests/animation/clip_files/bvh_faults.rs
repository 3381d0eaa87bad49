//! BVH files that are damaged, or too large.

use engine_core::model::{Model, ModelSettings};
use engine_core::{Diagnostic, Severity};

use super::{assert_near, flailing, load, positions, try_load};

const SMALL: &str = "HIERARCHY\nROOT A\n{\nOFFSET 0 0 0\nCHANNELS 2 Xposition Yrotation\nEnd Site\n{\nOFFSET 0 2 0\n}\n}\n\
    MOTION\nFrames: 3\nFrame Time: 0.5\n1 10\n2 20\n3 30\n";

fn read(text: impl AsRef<[u8]>) -> Result<Model, Diagnostic> {
    try_load("a.bvh", text, ModelSettings::default())
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    for (from, to, line, cause) in [
        ("HIERARCHY", "<html>", 1, "this is not a BVH file: it should start with HIERARCHY"),
        ("A\n{", "A", 3, "{ should come here, not \"OFFSET\""),
        ("OFFSET 0 0 0", "OFFSET 0 0", 5, "\"CHANNELS\" is not a number"),
        ("Yrotation", "Wrotation", 5, "such as Xposition, Yrotation or Zscale should come here, not \"Wrotation\""),
        ("CHANNELS 2", "CHANNELS 1", 5, "CHANNELS says 1, but names more"),
        ("CHANNELS 2", "CHANNELS 4000000000", 5, "a count of up to 9 channels should come here"),
        ("}\n}", "}", 10, "the joint \"A\" has no closing brace"),
        ("}\n}", "}\n}\n}", 11, "ROOT or MOTION should come here, not \"}\""),
        ("Frames: 3", "Frames: -3", 12, "the number of frames should come here"),
        ("0.5", "0", 13, "the Frame Time should be from 0.00001 to 3600 seconds"),
        ("2 20", "2 nan", 15, "\"nan\" is not a number"),
        ("2 20", "2 1e30", 15, "\"1e30\" is beyond the limit of a billion"),
        ("2 20", "2", 15, "this frame has 1 number, but the joints' channels call for 2"),
        ("2 20", "2 20 7", 15, "this frame has 3 numbers, but the joints' channels call for 2"),
        ("1 10\n2 20\n3 30", "1\n2\n3", 14, "this frame has 1 number, but the joints' channels call for 2"),
    ] {
        let error = read(SMALL.replacen(from, to, 1)).unwrap_err();
        assert!(error.path.ends_with("a.bvh") && error.line == Some(line) && error.message.contains(cause), "{error}");
    }
}

#[test]
fn the_frames_that_are_there_count_whatever_the_header_says() {
    for stated in ["0", "2", "4", "4000000000000"] {
        let model = read(SMALL.replace("Frames: 3", &format!("Frames: {stated}"))).unwrap();
        let [warning] = &model.warnings[..] else { panic!("{:?}", model.warnings) };
        assert_eq!((model.clips[0].duration, warning.line, warning.severity), (1.0, Some(12), Severity::Warning));
        assert!(warning.message.ends_with("frames, but it has 3"), "{warning}");
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_says_so_and_keeps_only_whole_frames() {
    let text = flailing();
    let whole = load(&text);
    let last_line = text.trim_end().rfind('\n').unwrap();
    for length in (9..last_line).step_by(23) {
        let model = match read(&text[..length]) {
            Ok(model) => model,
            Err(error) => {
                assert!(error.line.is_some() && !text[..length].contains("333\n"), "{error}");
                continue;
            }
        };
        assert_eq!(model.warnings.len(), 1, "{length}");
        for clip in &model.clips {
            let wanted = positions(&whole, &whole.clips[0], clip.duration);
            for (found, wanted) in positions(&model, clip, clip.duration).into_iter().zip(wanted) {
                assert_near(found, wanted, 1e-6);
            }
        }
    }
    let model = read(SMALL.replace("2 20\n3 30\n", "2 2")).unwrap();
    assert_eq!(model.warnings[0].message, "the file is cut off after 1 of its 3 frames");
}

#[test]
fn the_deepest_skeleton_loads_and_one_joint_more_is_refused() {
    let chain = |count: usize| {
        let joints = "JOINT j\n{\nOFFSET 0 1 0\nCHANNELS 1 Zrotation\n".repeat(count);
        format!("HIERARCHY\n{joints}{}MOTION\nFrames: 1\nFrame Time: 1\n{}\n", "}\n".repeat(count), "0 ".repeat(count))
    };
    assert_eq!(load(&chain(4096)).joints, 4096);
    assert_eq!(read(chain(100_000)).unwrap_err().message, "it has more than the limit of 4096 joints and End Sites");
}

#[test]
fn no_mutation_panics_or_gives_a_pose_that_is_not_finite() {
    let original = fixtures::capture(0.1, |_| [0.0, 88.0, 0.0], fixtures::walking);
    let words =
        ["{", "}", "JOINT", "End Site", "ROOT", "CHANNELS 3", "MOTION", "\n", " ", "-", "1e9", "é", "#", ":", "0"];
    let mut random = fastrand::Rng::with_seed(23);
    let mut loaded = 0;
    for _ in 0..1500 {
        let mut bytes = original.clone().into_bytes();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..bytes.len());
            let end = (start + random.usize(..4)).min(bytes.len());
            let new = if random.bool() { vec![random.u8(..)] } else { words[random.usize(..words.len())].into() };
            bytes.splice(start..end, new);
        }
        let Ok(model) = read(bytes) else { continue };
        loaded += 1;
        assert!(model.bounds().size().is_finite());
        for clip in &model.clips {
            assert!(positions(&model, clip, clip.duration).iter().all(|position| position.is_finite()));
        }
    }
    assert!(loaded > 20, "{loaded}");
}
