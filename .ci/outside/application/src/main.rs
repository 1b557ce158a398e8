//! Differentiates through a library that has another name for cotangent.
#![deny(warnings)]
#![forbid(unused)]

use cotangent::{Differentiable, Tier, derivative, differentiable, explain, gradient};
use renamed::shapes::{Area, Pair, Rectangle};
use renamed::{Energy, Length, Spring, SpringTangent};

#[differentiable(compiled)]
fn linked(x: &[f64]) -> f64 {
    renamed::squares(x) + renamed::square(x[0]) + renamed::logistic(x[1] - 2.0)
}

#[differentiable]
fn ruled(x: Length) -> Length {
    renamed::cube(x) + renamed::heron(2.0 * x) + renamed::eighth_power(x) + renamed::magnitude(-x) * x
}

#[derive(Differentiable)]
struct Mount {
    spring: Spring,
    sides: Pair<f64>,
}

#[differentiable]
impl Energy for Mount {
    fn energy(&self) -> f64 {
        self.spring.energy() + Rectangle.area(&self.sides)
    }
}

#[differentiable]
fn constructed(x: f64) -> f64 {
    let step = SpringTangent { stiffness: x };
    Spring { stiffness: step.stiffness * x, stretch: 2.0 }.energy()
}

fn main() {
    renamed::check_every_macro();

    assert_eq!(explain!(linked).tier(), Tier::Compiled);
    assert_eq!(gradient!(linked, &[1.0, 2.0]), [4.0, 4.25]);
    assert_eq!(gradient!(renamed::squares, &[1.0, 2.0]), [2.0, 4.0]);
    assert_eq!(gradient!(|x: f64| renamed::square_in_place(&mut [x]), 3.0), 6.0);
    assert_eq!(gradient!(|x: f64| renamed::twice(&|x| renamed::square(x), x), 2.0), 32.0);
    assert_eq!([gradient!(ruled, 2.0), derivative!(ruled, 2.0)], [12.0 + 0.5 + 1024.0 + 2.0; 2]);
    assert_eq!(gradient!(constructed, 3.0), 24.0);

    let mount = Mount { spring: Spring { stiffness: 5.0, stretch: 3.0 }, sides: Pair(2.0, 7.0) };
    let MountTangent { spring, sides } = gradient!(|mount: &Mount| mount.doubled(), &mount);
    assert_eq!((spring.stiffness, sides.0, sides.1), (18.0, 14.0, 4.0));
}
