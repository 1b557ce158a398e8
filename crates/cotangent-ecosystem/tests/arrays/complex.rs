//! Complex numbers, above all on the axes, where `num-complex` takes short cuts.

use cotangent::{
    Differentiable, TangentVector, check_derivatives, derivative, differentiable, gradient, jvp, pullback,
};
use nalgebra::{DVector, Matrix2};
use ndarray::{Array1, array};
use num_complex::{Complex, Complex32, Complex64, c64};

const ONE: Complex64 = Complex::ONE;
const I: Complex64 = Complex::I;

#[track_caller]
fn assert_near(actual: Complex64, expected: Complex64) {
    assert!((actual - expected).norm() <= 1e-12 * (1.0 + expected.norm()), "{actual} is not {expected}");
}

#[test]
fn a_gradient_points_uphill() {
    assert_eq!(gradient!(|z: Complex<f64>| (z * z).re + z.norm_sqr(), Complex::new(1.0, 2.0)), c64(4.0, 0.0));
    assert_eq!(gradient!(|z: Complex32| (2.0 * z).im, Complex::new(1.0, 2.0)), Complex::new(0.0, 2.0));
    assert_near(gradient!(|z: Complex64| z.norm(), c64(0.0, -2.0)), -I);
    assert_near(gradient!(|z: Complex64| z.arg(), c64(2.0, 0.0)), I / 2.0);
}

/// Holds a method's value to the crate's, and its first two derivatives in both directions to a closed form.
macro_rules! holomorphic {
    ($($name:ident: $points:expr, |$z:ident| $function:expr, $slope:expr, $curvature:expr;)*) => {$(
        #[test]
        fn $name() {
            for $z in $points {
                for direction in [ONE, I] {
                    let (value, slope) = jvp!(|$z: Complex64| $function, $z => direction);
                    assert_eq!(value, $function);
                    assert_near(slope, $slope * direction);
                    assert_near(pullback!(|$z: Complex64| $function, $z).1(direction), $slope.conj() * direction);
                    let bend = jvp!(|at: Complex64| gradient!(|$z: Complex64| $function.re, at), $z => direction).1;
                    assert_near(bend.conj(), $curvature * direction);
                }
            }
        }
    )*};
}

/// The last two lie on either side of the cut of `ln`.
const AXES: [Complex64; 6] = [
    Complex::new(0.3, 0.4),
    Complex::new(0.5, 0.0),
    Complex::new(0.0, 0.5),
    Complex::new(0.0, -0.5),
    Complex::new(-0.5, 0.0),
    Complex::new(-0.5, -0.0),
];

fn with_origin() -> impl Iterator<Item = Complex64> {
    AXES.into_iter().chain([Complex::ZERO])
}

holomorphic! {
    sqrt: AXES, |z| z.sqrt(), 0.5 / z.sqrt(), -0.25 / (z * z.sqrt());
    cbrt: AXES, |z| z.cbrt(), z.cbrt() / (3.0 * z), -2.0 * z.cbrt() / (9.0 * z * z);
    powf: AXES, |z| z.powf(1.5), 1.5 * z.sqrt(), 0.75 / z.sqrt();
    square: with_origin(), |z| z.powf(2.0), 2.0 * z, 2.0;
    first_power: with_origin(), |z| z.powc(ONE), ONE, 0.0;
    exponent: with_origin(), |z| I.powc(z), I.ln() * I.powc(z), I.ln() * I.ln() * I.powc(z);
    exp: with_origin(), |z| z.exp(), z.exp(), z.exp();
    ln: AXES, |z| z.ln(), z.inv(), -z.powi(-2);
    asin: with_origin(), |z| z.asin(), (1.0 - z * z).powf(-0.5), z * (1.0 - z * z).powf(-1.5);
    acos: with_origin(), |z| z.acos(), -(1.0 - z * z).powf(-0.5), -z * (1.0 - z * z).powf(-1.5);
    atan: with_origin(), |z| z.atan(), (1.0 + z * z).inv(), -2.0 * z * (1.0 + z * z).powi(-2);
    asinh: with_origin(), |z| z.asinh(), (1.0 + z * z).powf(-0.5), -z * (1.0 + z * z).powf(-1.5);
    acosh: [c64(2.0, 0.0), c64(0.0, 1.0)], |z| z.acosh(), (z * z - 1.0).powf(-0.5), -z * (z * z - 1.0).powf(-1.5);
    atanh: with_origin(), |z| z.atanh(), (1.0 - z * z).inv(), 2.0 * z * (1.0 - z * z).powi(-2);
}

#[test]
fn a_real_exponent_has_a_slope_at_zero() {
    assert_near(derivative!(|x: f64| I.powf(x), 0.0), I.ln());
}

#[test]
fn a_rule_is_found_however_it_is_called() {
    #[differentiable]
    fn roots(z: &[Complex64]) -> Complex64 {
        let boxed = Box::new(z[0]);
        let by_name: Complex64 = z.iter().copied().map(Complex::sqrt).sum();
        let borrowed: Complex64 = z.iter().map(|z| z.sqrt()).sum();
        z[0].sqrt() + (z[0] * 1.0).sqrt() + boxed.sqrt() + Complex64::sqrt(z[0]) + by_name + borrowed
    }
    assert_eq!(gradient!(|z| roots(z).im, &[c64(4.0, 0.0)]), [c64(0.0, 1.5)]);
    assert_eq!(gradient!(|z: Complex32| z.sqrt().im, Complex::new(4.0, 0.0)), Complex::new(0.0, 0.25));
}

#[test]
fn the_reflectance_of_a_lossless_medium() {
    #[derive(Differentiable)]
    struct Medium {
        permittivity: Complex64,
        depth: f64,
    }
    #[differentiable]
    fn reflectance(medium: &Medium, k: f64) -> f64 {
        let n = medium.permittivity.sqrt();
        let r = (1.0 - n) / (1.0 + n);
        let phase =
            (2.0 * std::f64::consts::PI * Complex::i() * k * n * medium.depth).exp() * Complex64::from_polar(1.0, 0.1);
        let mut sum = Complex64::new(0.0, 0.0);
        sum += r * (Complex::new(1.0, 0.0) - phase) / (1.0 - r.powi(2) * phase) + 0.5 / n + I * k;
        let Complex64 { re, im } = sum;
        re * re + im * im
    }
    check_derivatives!(reflectance, &Medium { permittivity: c64(2.25, 0.0), depth: 0.3 }, 2.0).unwrap();
}

#[test]
fn in_both_crates_matrices() {
    let z = array![c64(1.0, 2.0), c64(0.0, 1.0)];
    assert_eq!(gradient!(|z: &Array1<Complex64>| (z * 2.0).dot(z).re, &z), z.conj() * 4.0);
    let v = DVector::from_vec(z.to_vec());
    assert_eq!(gradient!(|v: &DVector<Complex64>| v.dot(v).re, &v), v.conj() * c64(2.0, 0.0));
    let m = Matrix2::new(ONE, I, c64(2.0, 1.0), c64(3.0, 0.0));
    check_derivatives!(|m: Matrix2<Complex64>| (m * m).trace(), m).unwrap();
}

#[test]
fn conj_reaches_complex_numbers_only() {
    #[derive(Differentiable)]
    struct Wave {
        im: f64,
        modes: Vec<Option<Complex32>>,
    }
    let wave = Wave { im: 0.0, modes: vec![None, Some(Complex::I)] };
    let g = gradient!(|wave: &Wave| wave.im + wave.modes[1].unwrap().im as f64, &wave);
    assert_eq!(g.conj(), WaveTangent { im: 1.0, modes: vec![None, Some(-Complex::I)] });
    let slope = derivative!(|x: f64| (x, vec![Complex::new(x, x)]).conj(), 2.0);
    assert_eq!(slope, (1.0, vec![c64(1.0, -1.0)]));
    let mut paths = Vec::new();
    [I].for_each_scalar(|path, _| paths.push(path.to_string()));
    assert_eq!(paths, ["[0].re", "[0].im"]);
}

#[test]
fn a_complex_result_and_a_rival_method_are_errors() {
    trybuild::TestCases::new().compile_fail("tests/arrays/ui/*.rs");
}
