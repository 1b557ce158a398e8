//! Hand tracking: how far a posed and skinned model of a hand is from measured points.

use cotangent::{differentiable, jacobian};
use serde::Deserialize;

use crate::request::{Outcome, Request};
use crate::shapes::{Rows, flatten, length, size, unflatten, within};
use kernel::Hand;

const LARGEST: usize = 10_000_000;

#[derive(Deserialize)]
struct Input {
    theta: [f64; 26],
    us: Vec<[f64; 2]>,
    data: Data,
}

#[derive(Deserialize)]
struct Data {
    correspondences: Vec<usize>,
    points: Vec<[f64; 3]>,
    model: Model,
}

#[derive(Deserialize)]
struct Model {
    bone_count: usize,
    parents: Vec<isize>,
    base_relatives: Vec<[[f64; 4]; 4]>,
    inverse_base_absolutes: Vec<[[f64; 4]; 4]>,
    base_positions: Vec<[f64; 4]>,
    weights: Rows,
    triangles: Vec<[usize; 3]>,
    is_mirrored: bool,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { theta, us, data } = request.input()?;
    // A row depends on its own point's `us` alone, so one shift of them all, at zero, gives the first two columns.
    let shift: &[f64] = if us.is_empty() { &[] } else { &[0.0; 2] };
    let (unknowns, hand) = ([shift, &theta].concat(), checked(&us, data)?);
    match request.function.as_str() {
        "objective" => request.report(|| kernel::errors(&unknowns, &hand)),
        "jacobian" => {
            let (matrix, timings) = request.time(|| jacobian!(|at: &[f64]| kernel::errors(at, &hand), &unknowns))?;
            timings.report(unflatten(matrix.as_slice(), matrix.nrows()))
        }
        _ => request.unknown_function(&["objective", "jacobian"]),
    }
}

fn checked(us: &[[f64; 2]], Data { correspondences, points, model }: Data) -> Result<Hand, String> {
    let (bones, vertices) = (model.bone_count, model.base_positions.len());
    size("bones times vertices", &[bones, vertices], LARGEST)?;
    size("the length of points", &[points.len()], LARGEST)?;
    length("correspondences", &correspondences, points.len())?;
    length("parents", &model.parents, bones)?;
    length("base_relatives", &model.base_relatives, bones)?;
    length("inverse_base_absolutes", &model.inverse_base_absolutes, bones)?;
    for (bone, &parent) in model.parents.iter().enumerate() {
        within(&format!("parents[{bone}]"), parent, -1..=bone as isize - 1)?;
    }
    let mut corners = Vec::new();
    for (index, &target) in correspondences.iter().enumerate() {
        match model.triangles.get(target) {
            _ if us.is_empty() => corners.push(target),
            Some(triangle) => corners.extend(triangle),
            None => return Err(format!("correspondences[{index}] is {target}, but there is no such triangle")),
        }
    }
    if !us.is_empty() {
        length("us", us, points.len())?;
    }
    corners.iter().try_for_each(|&vertex| within("a corresponding vertex", vertex, 0..=vertices - 1))?;
    Ok(Hand {
        parents: model.parents,
        relatives: model.base_relatives.concat().concat(),
        inverse_absolutes: model.inverse_base_absolutes.concat().concat(),
        positions: transposed(model.base_positions.as_flattened(), 4),
        weights: transposed(&flatten("weights", &model.weights, vertices, bones)?, bones),
        is_mirrored: model.is_mirrored,
        corners,
        us: us.concat(),
        points: points.concat(),
    })
}

fn transposed(rows: &[f64], width: usize) -> Vec<f64> {
    (0..width).flat_map(|column| rows[column..].iter().step_by(width).copied()).collect()
}

#[differentiable(compiled)]
mod kernel {
    use cotangent::Differentiable;

    /// The model and the measurements.
    #[derive(Differentiable)]
    pub struct Hand {
        pub parents: Vec<isize>,
        /// A 4×4 matrix for each bone.
        pub relatives: Vec<f64>,
        pub inverse_absolutes: Vec<f64>,
        /// A row of vertices for each axis.
        #[no_derivative]
        pub positions: Vec<f64>,
        /// A row of vertices for each bone.
        #[no_derivative]
        pub weights: Vec<f64>,
        pub is_mirrored: bool,
        /// For each point, its vertex, or its triangle's three if there are `us`.
        pub corners: Vec<usize>,
        #[no_derivative]
        pub us: Vec<f64>,
        #[no_derivative]
        pub points: Vec<f64>,
    }

    /// `unknowns` is a shift of the `us`, if there are any, and then theta.
    #[inline(always)]
    pub fn errors(unknowns: &[f64], hand: &Hand) -> Vec<f64> {
        let theta = &unknowns[unknowns.len() - 26..];
        let mut vertices = skinned(&transforms(&theta[6..], hand), hand);
        place(&mut vertices, theta);
        let count = vertices.len() / 3;
        let mut errors = vec![0.0; hand.points.len()];
        for i in 0..errors.len() / 3 {
            for axis in 0..3 {
                let row = &vertices[axis * count..];
                let fitted = if hand.us.is_empty() {
                    row[hand.corners[i]]
                } else {
                    let (u0, u1) = (hand.us[2 * i] + unknowns[0], hand.us[2 * i + 1] + unknowns[1]);
                    let (a, b, c) = (hand.corners[3 * i], hand.corners[3 * i + 1], hand.corners[3 * i + 2]);
                    u0 * row[a] + u1 * row[b] + (1.0 - u0 - u1) * row[c]
                };
                errors[3 * i + axis] = hand.points[3 * i + axis] - fitted;
            }
        }
        errors
    }

    /// For each bone, the matrix that takes its vertices from the base pose to this one.
    #[inline(always)]
    fn transforms(angles: &[f64], hand: &Hand) -> Vec<f64> {
        let bones = hand.parents.len();
        let (mut absolutes, mut transforms) = (vec![0.0; 16 * bones], vec![0.0; 16 * bones]);
        for bone in 0..bones {
            let (base, inverse) = (&hand.relatives[16 * bone..], &hand.inverse_absolutes[16 * bone..]);
            let mut absolute = product(base, &joint(angles, bone));
            if hand.parents[bone] >= 0 {
                absolute = product(&absolutes[16 * hand.parents[bone] as usize..], &absolute);
            }
            absolutes[16 * bone..][..16].copy_from_slice(&absolute);
            transforms[16 * bone..][..16].copy_from_slice(&product(&absolute, inverse));
        }
        transforms
    }

    /// After two bones of the wrist, each finger has four: one that bends and spreads, two that bend, and a tip.
    fn joint(angles: &[f64], bone: usize) -> [f64; 16] {
        let (bend, spread) = match bone % 4 {
            _ if !matches!(bone, 2..=21) => (0.0, 0.0),
            2 => (angles[bone - 2], angles[bone - 1]),
            1 => (0.0, 0.0),
            _ => (angles[bone - 1], 0.0),
        };
        let (sx, cx, sz, cz) = (bend.sin(), bend.cos(), spread.sin(), spread.cos());
        [cz, -sz * cx, sz * sx, 0.0, sz, cz * cx, -cz * sx, 0.0, 0.0, sx, cx, 0.0, 0.0, 0.0, 0.0, 1.0]
    }

    #[inline(always)]
    fn product(left: &[f64], right: &[f64]) -> [f64; 16] {
        let mut product = [0.0; 16];
        for entry in 0..16 {
            let (row, column) = (&left[entry / 4 * 4..], &right[entry % 4..]);
            product[entry] = row[0] * column[0] + row[1] * column[4] + row[2] * column[8] + row[3] * column[12];
        }
        product
    }

    /// A row of vertices for each axis.
    #[inline(always)]
    fn skinned(transforms: &[f64], hand: &Hand) -> Vec<f64> {
        let count = hand.positions.len() / 4;
        let mut vertices = vec![0.0; 3 * count];
        let positions = &hand.positions;
        let (xs, ys, zs) = (&positions[..count], &positions[count..][..count], &positions[2 * count..][..count]);
        for bone in 0..hand.parents.len() {
            let weights = &hand.weights[bone * count..][..count];
            for axis in 0..3 {
                let t = &transforms[16 * bone + 4 * axis..];
                let (a, b, c, d, row) = (t[0], t[1], t[2], t[3], &mut vertices[axis * count..][..count]);
                for (v, entry) in row.iter_mut().enumerate() {
                    *entry += (a * xs[v] + b * ys[v] + c * zs[v] + d) * weights[v];
                }
            }
        }
        if hand.is_mirrored {
            for x in &mut vertices[..count] {
                *x = -*x;
            }
        }
        vertices
    }

    /// Turns and moves the whole hand.
    #[inline(always)]
    fn place(vertices: &mut [f64], theta: &[f64]) {
        let (g, count) = (rotation(theta[0], theta[1], theta[2]), vertices.len() / 3);
        for v in 0..count {
            let (x, y, z) = (vertices[v], vertices[count + v], vertices[2 * count + v]);
            for axis in 0..3 {
                vertices[axis * count + v] = g[axis][0] * x + g[axis][1] * y + g[axis][2] * z + theta[3 + axis];
            }
        }
    }

    fn rotation(x: f64, y: f64, z: f64) -> [[f64; 3]; 3] {
        let angle = (x * x + y * y + z * z).sqrt();
        if angle < 1e-4 {
            return [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        }
        let (x, y, z, sin, cos) = (x / angle, y / angle, z / angle, angle.sin(), angle.cos());
        let rest = 1.0 - cos;
        [
            [x * x * rest + cos, x * y * rest - z * sin, x * z * rest + y * sin],
            [x * y * rest + z * sin, y * y * rest + cos, y * z * rest - x * sin],
            [x * z * rest - y * sin, y * z * rest + x * sin, z * z * rest + cos],
        ]
    }
}
