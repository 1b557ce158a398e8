//! Quantum computing: the energy of a variational circuit on an Ising chain.
use cotangent::{Differentiable, differentiable};
use std::f64::consts::FRAC_1_SQRT_2;

#[derive(Debug, Clone, Copy, Differentiable)]
enum Gate {
    Hadamard(usize),
    Ry { qubit: usize, angle: f64 },
    Cnot(usize, usize),
}

#[derive(Debug, Clone, Differentiable)]
struct State<const N: usize> {
    amplitudes: Box<[f64]>,
}

#[differentiable]
impl<const N: usize> Default for State<N> {
    fn default() -> Self {
        let mut amplitudes = vec![0.0; 1 << N].into_boxed_slice();
        amplitudes[0] = 1.0;
        Self { amplitudes }
    }
}
#[differentiable]
impl<const N: usize> std::ops::Deref for State<N> {
    type Target = [f64];
    fn deref(&self) -> &[f64] {
        &self.amplitudes
    }
}
#[differentiable]
impl<const N: usize> State<N> {
    fn mix(&mut self, qubit: usize, [[a, b], [c, d]]: [[f64; 2]; 2]) {
        for block in self.amplitudes.chunks_mut(2 << qubit) {
            let (low, high) = block.split_at_mut(1 << qubit);
            for (l, h) in std::iter::zip(low, high) {
                (*l, *h) = (a * *l + b * *h, c * *l + d * *h);
            }
        }
    }
    fn apply(&mut self, gate: Gate) -> &mut Self {
        const H: [[f64; 2]; 2] = [[FRAC_1_SQRT_2, FRAC_1_SQRT_2], [FRAC_1_SQRT_2, -FRAC_1_SQRT_2]];
        match gate {
            Gate::Hadamard(q) => self.mix(q, H),
            Gate::Ry { angle: 0.0, .. } => {}
            Gate::Ry { qubit, angle } => {
                let (s, c) = f64::sin_cos(angle / 2.0);
                self.mix(qubit, [[c, -s], [s, c]])
            }
            Gate::Cnot(control, target) => {
                for i in (0..1 << N).filter(|i| i >> control & 1 == 1 && i >> target & 1 == 0) {
                    self.amplitudes.swap(i, i | 1 << target);
                }
            }
        }
        self
    }
    fn expect<F>(&self, observable: F) -> f64
    where
        F: Fn(usize) -> (usize, f64),
    {
        self.iter()
            .enumerate()
            .map(|(i, a)| {
                let (j, w) = observable(i);
                a * w * self[j]
            })
            .sum()
    }
}
#[differentiable]
impl<const N: usize> Extend<Gate> for State<N> {
    fn extend<T: IntoIterator<Item = Gate>>(&mut self, gates: T) {
        for gate in gates {
            self.apply(gate);
        }
    }
}
fn spin(bits: usize, qubit: usize) -> f64 {
    if bits >> qubit & 1 == 0 { 1.0 } else { -1.0 }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let [angles @ .., field] = x else { unreachable!() };
    let mut state = State::<3>::default();
    state.apply(Gate::Hadamard(0)).apply(Gate::Cnot(0, 2));
    state.extend(angles.chunks(3).flat_map(|layer| {
        layer
            .iter()
            .enumerate()
            .map(|(qubit, &angle)| Gate::Ry { qubit, angle })
            .chain((0..2).map(|q| Gate::Cnot(q, q + 1)))
    }));
    let norm = state.expect(|i| (i, 1.0));
    assert!((norm - 1.0).abs() < 1e3 * f64::EPSILON, "lost unitarity: {state:?}");
    let coupling: f64 = (0..2).map(|q| state.expect(|i| (i, spin(i, q) * spin(i, q + 1)))).sum();
    let transverse = (0..3).map(|q| state.expect(|i| (i ^ 1 << q, *field))).reduce(|a, b| a + b);
    -coupling - transverse.unwrap_or(0.0)
}
pub fn point() -> Vec<f64> {
    vec![0.3, -0.8, 1.1, 0.5, 0.9, -0.4, 0.7]
}
