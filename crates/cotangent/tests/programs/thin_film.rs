//! Optics: the reflectance of a stack of thin films, by characteristic matrices.
use cotangent::{Differentiable, differentiable};
use std::f64::consts::TAU;
use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Differentiable)]
struct Complex {
    re: f64,
    im: f64,
}

#[differentiable]
impl Complex {
    const ONE: Self = Self { re: 1.0, im: 0.0 };
    const ZERO: Self = Self::new(0.0, 0.0);
    const fn new(re: f64, im: f64) -> Self {
        Self { re, im }
    }
    fn norm_sqr(self) -> f64 {
        self.re.mul_add(self.re, self.im.powi(2))
    }
}
#[differentiable]
impl From<f64> for Complex {
    fn from(re: f64) -> Self {
        Self { re, ..Self::default() }
    }
}
#[differentiable]
impl Add for Complex {
    type Output = Self;
    fn add(self, o: Self) -> Self {
        Self::new(self.re + o.re, self.im + o.im)
    }
}
#[differentiable]
impl Sub for Complex {
    type Output = Self;
    fn sub(self, o: Self) -> Self {
        Self::new(self.re - o.re, self.im - o.im)
    }
}
#[differentiable]
impl Mul for Complex {
    type Output = Self;
    fn mul(self, o: Self) -> Self {
        Self::new(self.re * o.re - self.im * o.im, self.re * o.im + self.im * o.re)
    }
}
#[differentiable]
impl Mul<Complex> for f64 {
    type Output = Complex;
    fn mul(self, o: Complex) -> Complex {
        Complex::from(self) * o
    }
}
#[differentiable]
impl Div for Complex {
    type Output = Self;
    fn div(self, o: Self) -> Self {
        o.norm_sqr().recip() * (self * Self::new(o.re, -o.im))
    }
}

#[derive(Clone, Copy, Differentiable)]
struct Matrix([[Complex; 2]; 2]);
#[differentiable]
impl std::iter::Product for Matrix {
    fn product<I: Iterator<Item = Self>>(iter: I) -> Self {
        let identity = Matrix([[Complex::ONE, Complex::ZERO], [Complex::ZERO, Complex::ONE]]);
        iter.fold(identity, |Matrix(a), Matrix(b)| {
            Matrix(std::array::from_fn(|i| std::array::from_fn(|j| a[i][0] * b[0][j] + a[i][1] * b[1][j])))
        })
    }
}
#[derive(Differentiable)]
struct Layer {
    index: f64,
    thickness: f64,
}
#[differentiable]
impl Layer {
    fn matrix(&self, wavelength: f64) -> Matrix {
        let (s, c) = (TAU * self.index * self.thickness / wavelength).sin_cos();
        Matrix([[c.into(), Complex::new(0.0, s / self.index)], [Complex::new(0.0, s * self.index), c.into()]])
    }
}
const CAUCHY: (f64, f64) = (1.5046, 0.0042);
#[differentiable]
fn reflectance(stack: &[Layer], wavelength: f64) -> f64 {
    let glass = CAUCHY.0 + CAUCHY.1 / wavelength.powi(2);
    let Matrix([[a, b], [c, d]]) = stack.iter().map(|l| l.matrix(wavelength)).product();
    let (e, h) = (a + glass * b, c + glass * d);
    ((e - h) / (e + h)).norm_sqr()
}
#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let stack: Vec<_> = x.chunks_exact(2).map(|p| Layer { index: p[0], thickness: p[1] }).collect();
    let spectrum = (400..=700).step_by(50).map(|nm| reflectance(&stack, f64::from(nm) * 1e-3)).collect::<Vec<_>>();
    let worst = spectrum.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    worst + spectrum.iter().sum::<f64>() / spectrum.len() as f64
}
pub fn point() -> Vec<f64> {
    vec![1.38, 0.1, 2.1, 0.13, 1.63, 0.08]
}
