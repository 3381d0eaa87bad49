//! What the toolbar offers while brushes are drawn.

use shell::icons;

use crate::tools::settings::BrushShape;
use crate::tools::tool::ToolOption;

/// The icon and the name of each, in the order of [`BrushShape::ALL`].
pub const SHAPES: [(&str, &str); 9] = [
    (icons::CUBE, "Box"),
    (icons::TRIANGLE, "Wedge"),
    (icons::CYLINDER, "Cylinder"),
    (icons::TRAFFIC_CONE, "Cone"),
    (icons::SPHERE, "Sphere"),
    (icons::RAINBOW, "Arch"),
    (icons::DISC, "Pipe"),
    (icons::STAIRS, "Stairs"),
    (icons::SPIRAL, "Spiral stairs"),
];

/// Those that can be one brush come first.
const CUT_SHAPES: &[(&str, &str)] = SHAPES.split_at(BrushShape::Pipe as usize).0;

pub const HEIGHT: ToolOption = ToolOption::Number {
    label: "Height",
    name: "Height of the next brush. Zero draws a floor",
    unit: "m",
    range: [-1000.0, 1000.0],
    step: 0.02,
    value: |settings| &mut settings.brush.height,
};

const SIDES: ToolOption = ToolOption::Count {
    label: "Sides",
    name: "Sides of a whole circle",
    range: [3, 128],
    value: |settings| &mut settings.brush.sides,
};

const THICKNESS: ToolOption = ToolOption::Number {
    label: "Wall",
    name: "Thickness of the walls",
    unit: "m",
    range: [0.01, 100.0],
    step: 0.01,
    value: |settings| &mut settings.brush.thickness,
};

const RISE: ToolOption = ToolOption::Number {
    label: "Step",
    name: "Height of one step: as near to this as divides the whole evenly",
    unit: "m",
    range: [0.02, 10.0],
    step: 0.005,
    value: |settings| &mut settings.brush.rise,
};

const TURN: ToolOption = ToolOption::Number {
    label: "Turn",
    name: "How far the stairs turn, anticlockwise from above",
    unit: "°",
    range: [-3600.0, 3600.0],
    step: 1.0,
    value: |settings| &mut settings.brush.turn,
};

pub const OF_SOLIDS: &[ToolOption] = &[
    ToolOption::Choice {
        name: "Shape of the brush",
        choices: &SHAPES,
        get: |settings| settings.brush.shape as usize,
        set: |settings, index| settings.brush.shape = BrushShape::ALL[index],
    },
    HEIGHT,
    ToolOption::When(|settings| settings.brush.shape.is_round(), &SIDES),
    ToolOption::When(|settings| matches!(settings.brush.shape, BrushShape::Arch | BrushShape::Pipe), &THICKNESS),
    ToolOption::When(|settings| matches!(settings.brush.shape, BrushShape::Stairs | BrushShape::SpiralStairs), &RISE),
    ToolOption::When(|settings| settings.brush.shape == BrushShape::SpiralStairs, &TURN),
];

pub const OF_CUTS: &[ToolOption] = &[
    ToolOption::Choice {
        name: "Shape of the cut",
        choices: CUT_SHAPES,
        get: |settings| settings.brush.cut_shape as usize,
        set: |settings, index| settings.brush.cut_shape = BrushShape::ALL[index],
    },
    ToolOption::When(|settings| settings.brush.cut_shape.is_round(), &SIDES),
];

pub const OF_ROOMS: &[ToolOption] = &[
    ToolOption::Choice {
        name: "Shape of the room",
        choices: &[(icons::SQUARE, "Square"), (icons::CIRCLE, "Round")],
        get: |settings| usize::from(settings.brush.room_shape == BrushShape::Cylinder),
        set: |settings, index| settings.brush.room_shape = [BrushShape::Box, BrushShape::Cylinder][index],
    },
    ToolOption::Choice {
        name: "Whether the room has a ceiling",
        choices: &[(icons::HOUSE_SIMPLE, "Closed"), (icons::SUN, "Open")],
        get: |settings| usize::from(!settings.brush.has_ceiling),
        set: |settings, index| settings.brush.has_ceiling = index == 0,
    },
    ToolOption::Number {
        label: "Height",
        name: "Height of the next room, from floor to ceiling",
        unit: "m",
        range: [-1000.0, 1000.0],
        step: 0.02,
        value: |settings| &mut settings.brush.room_height,
    },
    THICKNESS,
    ToolOption::When(|settings| settings.brush.room_shape.is_round(), &SIDES),
];
