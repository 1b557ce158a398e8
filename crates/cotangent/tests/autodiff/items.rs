//! Where the attributes can stand, and what the new function copies.

use std::ops::Mul;

use cotangent::{
    Differentiable, autodiff, autodiff_forward, autodiff_forward as ahead, autodiff_reverse, autodiff_reverse as back,
    differentiable, differentiable as marked, differentiable_items,
};

/// The new function is as visible as this one, and has a line of documentation of its own.
#[autodiff_reverse(d_exported, Duplicated, ActiveOnly)]
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn cotangent_exported(x: &f64) -> f64 {
    x * x
}

#[autodiff_reverse(d_unchecked, Duplicated, Active)]
unsafe fn unchecked<'a, T, const N: usize>(x: &'a [T; N]) -> T
where
    T: Copy + Mul<Output = T> + 'a,
{
    unsafe { *x.get_unchecked(0) * *x.get_unchecked(N - 1) }
}

#[autodiff_forward(d_sliced, Dual, Dual)]
fn sliced(x: impl AsRef<[f64]>) -> f64 {
    x.as_ref()[0] * 3.0
}

#[autodiff_reverse(d_exported, Active, Active)]
#[cfg(any())]
fn removed(x: f64) -> f64 {
    x
}

#[test]
fn qualifiers_and_generics_are_copied() {
    let (exported, mut dx): (extern "C" fn(&f64, &mut f64, f64), _) = (d_exported, 0.0);
    exported(&3.0, &mut dx, 1.0);
    let mut shadow = [0.0; 2];
    assert_eq!(unsafe { d_unchecked::<f32, 2>(&[2.0, 5.0], &mut shadow, 1.0) }, 10.0);
    assert_eq!((dx, shadow), (6.0, [5.0, 2.0]));
    assert_eq!(d_sliced(vec![2.0], vec![1.0]), (6.0, 3.0));
}

#[ahead(before_ahead, Dual, DualOnly)]
#[back(before_back, Active, ActiveOnly)]
#[marked]
fn before(x: f64) -> f64 {
    x * x
}

#[differentiable(compiled)]
#[ahead(after_ahead, Dual, DualOnly)]
#[cotangent::autodiff(after_back, Reverse, Active, ActiveOnly)]
fn after(x: f64) -> f64 {
    before(x) * x
}

#[autodiff_reverse(d_ruled, Active, ActiveOnly)]
#[autodiff_forward(ruled_ahead, Dual, DualOnly)]
#[differentiable(derivative = 1.0)]
fn ruled(x: f64) -> f64 {
    x.round()
}

#[test]
fn stacked_and_renamed() {
    assert_eq!([before_ahead(3.0, 1.0), before_back(3.0, 1.0)], [6.0; 2]);
    assert_eq!([after_ahead(3.0, 1.0), after_back(3.0, 1.0)], [27.0; 2]);
    assert_eq!([d_ruled(0.3, 2.0), ruled_ahead(0.3, 2.0)], [2.0; 2]);
}

#[differentiable(compiled)]
mod springs {
    use cotangent::{Differentiable, autodiff_reverse as gradient_of};

    #[derive(Differentiable)]
    pub struct Spring {
        pub stiffness: f64,
    }

    impl Spring {
        #[gradient_of(d_energy, Duplicated, Active, ActiveOnly)]
        pub fn energy(&self, x: f64) -> f64 {
            self.stiffness * Self::half_square(x)
        }

        #[cotangent::autodiff_forward(d_half_square, Dual, DualOnly)]
        pub fn half_square(x: f64) -> f64 {
            0.5 * x * x
        }
    }

    #[gradient_of(d_pair, Const, Active, ActiveOnly)]
    pub fn pair(spring: &Spring, x: f64) -> f64 {
        spring.energy(x) + spring.energy(2.0 * x)
    }
}

differentiable_items! {
    #[back(d_listed, Active, ActiveOnly)]
    #[cfg_attr(all(), inline, autodiff_forward(listed_ahead, Dual, DualOnly))]
    #[cfg_attr(any(), autodiff_forward(listed_ahead, Dual, Dual))]
    fn listed(x: f64) -> f64 {
        unmarked(x) * x
    }

    fn unmarked(x: f64) -> f64 {
        #[autodiff(d_inner, Forward, Dual, DualOnly)]
        fn inner(x: f64) -> f64 {
            x * x
        }
        d_inner(x, 1.0)
    }
}

#[test]
fn inside_other_attributes() {
    use springs::*;
    let (spring, mut shadow) = (Spring { stiffness: 2.0 }, Spring { stiffness: 0.0 });
    assert_eq!((spring.d_energy(&mut shadow, 3.0, 1.0), shadow.stiffness), (6.0, 4.5));
    assert_eq!((Spring::d_half_square(3.0, 1.0), d_pair(&spring, 3.0, 1.0)), (3.0, 30.0));
    assert_eq!([d_listed(3.0, 1.0), listed_ahead(3.0, 1.0)], [12.0; 2]);
}

#[derive(Differentiable, Debug, PartialEq)]
struct Tank {
    level: f64,
}

impl Tank {
    const AREA: f64 = 2.0;

    #[autodiff_reverse(fill_back, Duplicated, Active)]
    #[differentiable]
    #[autodiff_forward(fill_ahead, Dual, Dual)]
    fn fill(&mut self, volume: f64) {
        if volume < 0.0 {
            return;
        }
        self.level *= volume / Self::AREA;
    }

    #[differentiable]
    #[back(d_squared, Active, Active)]
    fn squared(mut self) -> Self {
        self.level *= self.level;
        Self { level: self.level }
    }

    #[autodiff_reverse(d_product, Const, Active, ActiveOnly)]
    fn product<T: Copy + Mul<Output = T>>(&self, x: T) -> T {
        let square: T = x * x;
        square * x
    }
}

#[test]
fn methods_of_a_plain_impl() {
    let (mut tank, mut shadow) = (Tank { level: 3.0 }, Tank { level: 1.0 });
    assert_eq!(tank.fill_back(&mut shadow, 4.0), 1.5);
    assert_eq!((tank.level, shadow.level), (6.0, 2.0));
    tank.fill_ahead(&mut shadow, 4.0, 1.0);
    assert_eq!((tank.level, shadow.level, tank.d_product(2.0_f32, 1.0)), (12.0, 7.0, 12.0));
    assert_eq!(tank.d_squared(Tank { level: 1.0 }), (Tank { level: 144.0 }, Tank { level: 24.0 }));
}

#[differentiable]
trait Field {
    #[autodiff_reverse(d_strength, Duplicated, Active, ActiveOnly)]
    fn strength(&self, r: f64) -> f64;

    #[autodiff_forward(d_flux, Const, Dual, DualOnly)]
    fn flux(&self, r: f64) -> f64 {
        self.strength(r) * r
    }

    fn bend(&self, r: f64, dr: f64) -> f64;
}

#[differentiable]
impl Field for Tank {
    #[autodiff_forward(bend, Const, Dual, DualOnly)]
    fn strength(&self, r: f64) -> f64 {
        self.level * r * r
    }
}

#[test]
fn a_traits_method_differentiates_the_implementors_body() {
    let (tank, mut shadow) = (Tank { level: 2.0 }, Tank { level: 0.0 });
    assert_eq!((tank.d_strength(&mut shadow, 3.0, 1.0), shadow.level), (12.0, 9.0));
    assert_eq!(tank.d_flux(3.0, 1.0), 54.0);
    assert_eq!((&tank as &dyn Field).bend(3.0, 1.0), 12.0);
}

#[derive(Differentiable)]
struct Pair<T>(T, T);

#[differentiable]
impl<T: Copy + Mul<Output = T>> Pair<T> {
    #[autodiff_reverse(d_area, Duplicated, Active)]
    fn area(&self) -> T {
        self.0 * self.1
    }
}

#[test]
fn a_method_of_a_generic_impl() {
    let mut shadow = Pair(0.0_f64, 0.0);
    assert_eq!((Pair(2.0, 5.0).d_area(&mut shadow, 1.0), shadow.0, shadow.1), (10.0, 5.0, 2.0));
}

struct Settings {
    gain: f64,
    weights: Vec<f64>,
}

impl Settings {
    #[autodiff_reverse(d_apply, Const, Active, ActiveOnly)]
    fn apply(&self, x: f64) -> f64 {
        self.gain * x * x + self.weights[0] * x
    }
}

#[autodiff_forward(d_with_settings, Dual, Const, DualOnly)]
fn with_settings(x: f64, settings: &Settings) -> f64 {
    settings.gain * x
}

#[test]
fn a_constant_needs_no_derive() {
    let settings = Settings { gain: 2.0, weights: vec![5.0] };
    assert_eq!((settings.d_apply(3.0, 1.0), d_with_settings(3.0, 1.0, &settings)), (17.0, 2.0));
}

macro_rules! monomial {
    ($name:ident, $derivative:ident, $float:ty, $activity:ident, $power:literal) => {
        #[autodiff_reverse($derivative, Duplicated, $activity)]
        fn $name(x: &$float) -> $float {
            x.powi($power)
        }
    };
}
monomial!(quartic, d_quartic, f32, Active, 4);

#[test]
fn written_by_a_macro() {
    let mut dx = 0.0;
    assert_eq!((d_quartic(&2.0, &mut dx, 1.0), dx), (16.0, 32.0));
}
