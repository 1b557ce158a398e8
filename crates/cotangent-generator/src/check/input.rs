//! The arguments of a program, and tangents of them.

use fastrand::Rng;

#[derive(Clone, Debug)]
pub struct Input {
    pub z: Vec<f32>,
    pub n: usize,
    pub data: Vec<f64>,
    pub state: Vec<f64>,
    pub s: f64,
    pub y: Vec<f64>,
    pub x: Vec<f64>,
}

/// For `z`, `state`, `s`, `y` and `x`.
pub type Tangent = (Vec<f32>, Vec<f64>, f64, Vec<f64>, Vec<f64>);

/// Every number fits an `f32`, so that a program's wide copy starts from the same point.
fn floats<F: From<f32>>(rng: &mut Rng, count: usize) -> Vec<F> {
    (0..count).map(|_| F::from(3.0 * rng.f32() - 1.5)).collect()
}

impl Input {
    /// Lengths lie on both sides of a vector's, and of the least at which the tape calls compiled sweeps.
    pub(super) fn random(rng: &mut Rng) -> Self {
        let longest = rng.choice([4, 10, 14, 27]).unwrap_or_default();
        let [z, data, state, y, x] = [(); 5].map(|()| rng.usize(1..=longest).max(rng.usize(1..=longest)));
        let (z, data, state, y, x) =
            (floats(rng, z), floats(rng, data), floats(rng, state), floats(rng, y), floats(rng, x));
        Self { z, n: rng.usize(..10), data, state, s: floats(rng, 1)[0], y, x }
    }

    pub(super) fn direction(&self, rng: &mut Rng) -> Tangent {
        let [state, y, x] = [&self.state, &self.y, &self.x].map(|list| floats(rng, list.len()));
        (floats(rng, self.z.len()), state, floats(rng, 1)[0], y, x)
    }

    /// The point `step` along a direction, and its `z` without rounding.
    pub(super) fn moved(&self, (dz, d_state, ds, dy, dx): &Tangent, step: f64) -> (Self, Vec<f64>) {
        let along = |start: &[f64], slopes: &[f64]| start.iter().zip(slopes).map(|(a, d)| a + step * d).collect();
        let (state, y, x) = (along(&self.state, d_state), along(&self.y, dy), along(&self.x, dx));
        let z = along(&widen(&self.z), &widen(dz));
        (Self { state, s: self.s + step * ds, y, x, ..self.clone() }, z)
    }
}

fn widen(floats: &[f32]) -> Vec<f64> {
    floats.iter().copied().map(f64::from).collect()
}

pub(super) fn flatten((z, state, s, y, x): &Tangent) -> Vec<f64> {
    [&widen(z)[..], state, &[*s], y, x].concat()
}
