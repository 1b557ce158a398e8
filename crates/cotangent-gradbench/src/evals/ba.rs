//! Bundle adjustment: how far from its observed feature a camera projects a point, and the sparse Jacobian of that.

use cotangent::{derivative, differentiable, gradient};
use serde::Deserialize;
use serde_json::json;

use crate::request::{Outcome, Request};
use crate::shapes::within;
use kernel::{across, up};

const LARGEST: usize = 10_000_000;

/// The entries in a row of a reprojection error: 11 for the camera, 3 for the point and 1 for the weight.
const WIDTH: usize = 15;

#[derive(Deserialize)]
struct Input {
    n: usize,
    m: usize,
    p: usize,
    cam: [f64; 11],
    x: [f64; 3],
    w: f64,
    feat: [f64; 2],
}

struct Scene {
    cameras: Vec<[f64; 11]>,
    points: Vec<[f64; 3]>,
    weights: Vec<f64>,
    features: Vec<[f64; 2]>,
}

/// A matrix in compressed rows.
struct Jacobian {
    starts: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { n, m, p, cam, x, w, feat } = request.input()?;
    for (name, count) in [("n", n), ("m", m), ("p", p)] {
        within(name, count, 1..=LARGEST)?;
    }
    let scene = Scene { cameras: vec![cam; n], points: vec![x; m], weights: vec![w; p], features: vec![feat; p] };
    match request.function.as_str() {
        "objective" => {
            let mut errors = vec![([0.0; 2], 0.0); p];
            let ((), timings) = request.time(|| scene.errors(&mut errors))?;
            timings.report(json!({
                "reproj_error": { "elements": errors[0].0, "repeated": p },
                "w_err": { "element": errors[0].1, "repeated": p },
            }))
        }
        "jacobian" => {
            let entries = (2 * WIDTH + 1) * p;
            let mut matrix =
                Jacobian { starts: vec![0; 3 * p + 1], columns: vec![0; entries], values: vec![0.0; entries] };
            let ((), timings) = request.time(|| scene.differentiate(&mut matrix))?;
            let Jacobian { starts, columns, values } = matrix;
            timings.report(json!({ "rows": abridged(&starts), "cols": abridged(&columns), "vals": abridged(&values) }))
        }
        _ => request.unknown_function(&["objective", "jacobian"]),
    }
}

fn abridged<T>(list: &[T]) -> Vec<&T> {
    list.iter().take(30).chain(list.last()).collect()
}

impl Scene {
    /// The camera and the point of each observation.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.cameras.len()).cycle().zip((0..self.points.len()).cycle()).take(self.weights.len())
    }

    fn errors(&self, errors: &mut [([f64; 2], f64)]) {
        for (i, (camera, point)) in self.pairs().enumerate() {
            let (camera, point, weight) = (&self.cameras[camera], &self.points[point], self.weights[i]);
            errors[i] = (kernel::reprojection(camera, point, weight, &self.features[i]), kernel::doubt(weight));
        }
    }

    fn differentiate(&self, Jacobian { starts, columns, values }: &mut Jacobian) {
        let (p, first_point) = (self.weights.len(), 11 * self.cameras.len());
        let first_weight = first_point + 3 * self.points.len();
        for (i, (camera, point)) in self.pairs().enumerate() {
            let mut places = [(first_weight + i) as u32; WIDTH];
            (0..11).for_each(|entry| places[entry] = (11 * camera + entry) as u32);
            (0..3).for_each(|entry| places[11 + entry] = (first_point + 3 * point + entry) as u32);
            let (camera, point, weight) = (self.cameras[camera], self.points[point], self.weights[i]);
            let feature = self.features[i];
            let rows = [
                gradient!(|camera, point, weight| across(camera, point, weight, feature), camera, point, weight),
                gradient!(|camera, point, weight| up(camera, point, weight, feature), camera, point, weight),
            ];
            for (axis, (by_camera, by_point, by_weight)) in rows.iter().enumerate() {
                let start = (2 * i + axis) * WIDTH;
                starts[2 * i + axis] = start as u32;
                columns[start..][..WIDTH].copy_from_slice(&places);
                values[start..][..11].copy_from_slice(by_camera);
                values[start + 11..][..3].copy_from_slice(by_point);
                values[start + 14] = *by_weight;
            }
            let start = 2 * WIDTH * p + i;
            (starts[2 * p + i], columns[start]) = (start as u32, places[14]);
            values[start] = derivative!(kernel::doubt, weight);
        }
        starts[3 * p] = values.len() as u32;
    }
}

#[differentiable(compiled)]
mod kernel {
    /// What it costs to give an observation less than its full weight.
    pub fn doubt(weight: f64) -> f64 {
        1.0 - weight * weight
    }

    pub fn across(camera: [f64; 11], point: [f64; 3], weight: f64, feature: [f64; 2]) -> f64 {
        reprojection(&camera, &point, weight, &feature)[0]
    }

    pub fn up(camera: [f64; 11], point: [f64; 3], weight: f64, feature: [f64; 2]) -> f64 {
        reprojection(&camera, &point, weight, &feature)[1]
    }

    pub fn reprojection(camera: &[f64; 11], point: &[f64; 3], weight: f64, feature: &[f64; 2]) -> [f64; 2] {
        let [r0, r1, r2, c0, c1, c2, focus, x0, y0, kappa1, kappa2] = *camera;
        let seen = rotated([r0, r1, r2], [point[0] - c0, point[1] - c1, point[2] - c2]);
        let (u, v) = (seen[0] / seen[2], seen[1] / seen[2]);
        let rho = u * u + v * v;
        let zoom = focus * (1.0 + kappa1 * rho + kappa2 * rho * rho);
        [weight * (zoom * u + x0 - feature[0]), weight * (zoom * v + y0 - feature[1])]
    }

    /// Rodrigues' formula. For no turn at all it is replaced by its first-order term, which has the same derivative.
    fn rotated(turn: [f64; 3], v: [f64; 3]) -> [f64; 3] {
        let squared = dot(turn, turn);
        let is_still = squared == 0.0;
        let angle = (if is_still { 1.0 } else { squared }).sqrt();
        let (sin, cos) = (angle.sin(), angle.cos());
        let (sin, cos) = if is_still { (1.0, 1.0) } else { (sin, cos) };
        let scale = angle.recip();
        let axis = [turn[0] * scale, turn[1] * scale, turn[2] * scale];
        let along = dot(axis, v) * (1.0 - cos);
        [
            v[0] * cos + (axis[1] * v[2] - axis[2] * v[1]) * sin + axis[0] * along,
            v[1] * cos + (axis[2] * v[0] - axis[0] * v[2]) * sin + axis[1] * along,
            v[2] * cos + (axis[0] * v[1] - axis[1] * v[0]) * sin + axis[2] * along,
        ]
    }

    fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    }
}
