//! Large systems. Each solves `f(x) = f(a)`, so the root is `a` and its Jacobian is the identity, whatever `f` is.

use cotangent::{differentiable, gradient, jvp};

const SIDE: usize = 100;
const SIZE: usize = SIDE * SIDE;

#[differentiable]
mod system {
    use super::SIDE;

    #[derive(Clone, Copy, cotangent::Differentiable)]
    pub enum Coupling {
        Rod,
        Ring,
        Plate,
        ShuffledPlate,
        Mean,
        Running,
        Dense,
    }

    fn forces(x: &[f64], coupling: Coupling) -> Vec<f64> {
        let n = x.len();
        let at = |i: usize| if i < n { x[i] } else { 0.0 };
        let rod = |i: usize, step: usize| 2.0 * x[i] - at(i.wrapping_sub(step)) - at(i + step);
        let (total, mut so_far): (f64, f64) = (x.iter().sum(), 0.0);
        let force = |i: usize| match coupling {
            Coupling::Rod => rod(i, 1),
            Coupling::Ring => 0.3 * (x[i] - x[(i + 1) % n]) + 0.7 * (x[i] - x[(i + n - 1) % n]),
            Coupling::Plate => rod(i, 1) + rod(i, SIDE) + 0.01 * x[i].powi(3),
            Coupling::ShuffledPlate => rod((i * 37 + 11) % n, 1) + rod((i * 37 + 11) % n, SIDE),
            Coupling::Mean => rod(i, 1) + 100.0 * total,
            Coupling::Running => {
                so_far += x[i];
                x[i] + so_far
            }
            Coupling::Dense => (0..n).map(|j| (((i + 1) * (j + 1)) as f64).sin() * x[j]).sum(),
        };
        (0..n).map(force).collect()
    }

    fn residual(x: &[f64], a: &[f64], coupling: Coupling) -> Vec<f64> {
        forces(x, coupling).iter().zip(forces(a, coupling)).map(|(found, wanted)| found - wanted).collect()
    }

    #[differentiable(root_of = residual)]
    pub fn solve(a: &[f64], _coupling: Coupling) -> Vec<f64> {
        a.to_vec()
    }
}

use system::{Coupling, solve};

#[track_caller]
fn assert_is_identity(coupling: Coupling, size: usize) {
    let [a, weights] = [0.1, 0.7].map(|rate| (0..size).map(|i| (rate * i as f64).cos()).collect::<Vec<_>>());
    let pulled = gradient!(|a: &[f64]| solve(a, coupling).iter().zip(&weights).map(|(x, w)| x * w).sum::<f64>(), &a);
    let (_, pushed) = jvp!(|a: &[f64]| solve(a, coupling), &a => &weights);
    for slopes in [pulled, pushed] {
        let error = slopes.iter().zip(&weights).map(|(slope, weight)| (slope - weight).abs()).sum::<f64>();
        assert!(slopes.len() == size && error < 1e-7 * size as f64, "the slopes are off by {error} in all");
    }
}

#[test]
fn a_rod() {
    assert_is_identity(Coupling::Rod, SIZE);
}

#[test]
fn a_plate() {
    assert_is_identity(Coupling::Plate, SIZE);
}

#[test]
fn equations_in_any_order() {
    assert_is_identity(Coupling::ShuffledPlate, SIZE / 4);
}

#[test]
fn a_sum_that_every_equation_reads() {
    assert_is_identity(Coupling::Mean, SIZE);
}

#[test]
fn a_running_sum() {
    assert_is_identity(Coupling::Running, SIZE / 4);
}

#[test]
fn a_dense_system() {
    assert_is_identity(Coupling::Dense, 60);
}

#[test]
#[should_panic(expected = "singular")]
fn a_ring_can_turn_freely() {
    assert_is_identity(Coupling::Ring, SIZE);
}

#[test]
fn a_compiled_caller_of_a_long_root() {
    #[differentiable]
    fn steps(x: &[f64], a: &[f64]) -> Vec<f64> {
        (0..x.len()).map(|i| x[i] - a[i] - if i > 0 { x[i - 1] } else { 0.0 }).collect()
    }
    #[differentiable(root_of = steps)]
    fn sums(a: &[f64]) -> Vec<f64> {
        (1..=a.len()).map(|end| a[..end].iter().sum()).collect()
    }
    #[differentiable(compiled)]
    fn total(a: &[f64]) -> f64 {
        sums(a).iter().sum()
    }
    crate::assert_all_close(&gradient!(total, &[1.0; 200]), &(1..=200).rev().map(f64::from).collect::<Vec<_>>());
}

#[test]
fn a_loose_solve_whose_unknowns_decay() {
    #[differentiable]
    fn balance(x: &[f64], source: f64) -> Vec<f64> {
        let at = |i: usize| if i < x.len() { x[i] } else { 0.0 };
        (0..x.len()).map(|i| 4.0 * x[i] + x[i].powi(3) - at(i + 1) - if i > 0 { x[i - 1] } else { source }).collect()
    }
    #[differentiable(root_of = balance)]
    fn relax(source: f64, sweeps: usize) -> Vec<f64> {
        let mut x = vec![0.0; 100];
        for _ in 0..sweeps {
            x = x.iter().zip(balance(&x, source)).map(|(x, excess)| x - 0.25 * excess).collect();
        }
        x
    }
    let expected = (relax(1.0 + 1e-5, 80)[2] - relax(1.0 - 1e-5, 80)[2]) / 2e-5;
    for sweeps in [20, 100] {
        assert!((gradient!(|source: f64| relax(source, sweeps)[2], 1.0) / expected - 1.0).abs() < 1e-5);
    }
}
