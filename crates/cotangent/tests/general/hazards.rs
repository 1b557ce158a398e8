//! Names and impls that a macro could mistake for others.

use std::cell::Cell;

use cotangent::{Differentiable, differentiable, gradient};

use crate::check;

#[differentiable]
mod units {
    pub fn scale(x: f64) -> f64 {
        2.0 * x
    }

    pub fn unit() -> f64 {
        1.0
    }
}

#[test]
fn a_callee_follows_renames_and_globs() {
    use units::{scale as double, *};
    assert_eq!(gradient!(|x: f64| double(x) * units::scale(x) * unit(), 1.0), 8.0);
}

#[test]
#[should_panic = "hides the annotated `scale`"]
fn a_plain_function_does_not_get_the_twin_of_the_one_that_it_hides() {
    use units::scale;
    assert_eq!(scale(1.0), 2.0);
    {
        fn scale(x: f64) -> f64 {
            100.0 * x
        }
        gradient!(|x: f64| scale(x), 1.0);
    }
}

fn column(index: usize) -> f64 {
    index as f64
}

#[differentiable]
fn path(x: f64) -> f64 {
    x * column(3)
}

#[test]
fn a_callee_may_be_named_like_a_built_in_macro() {
    assert_eq!(gradient!(|x: f64| path(x), 1.0), 3.0);
}

#[differentiable]
trait Smooth {
    fn value(self) -> f64;
}

#[differentiable]
impl Smooth for f64 {
    fn value(self) -> f64 {
        self.hypot(1.0)
    }
}

#[test]
fn no_method_of_the_number_hides_a_users() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        x[0].value()
    }
    check!(function, [0.7]);
}

mod shadowed {
    #[cotangent::differentiable]
    mod f64 {
        pub fn exp(t: f64) -> f64 {
            1.0 + t
        }
    }

    #[cotangent::differentiable]
    pub fn function(x: &[f64]) -> f64 {
        f64::exp(x[0]) * f64::sin(x[0])
    }
}

#[test]
fn a_module_may_hide_the_primitive() {
    check!(shadowed::function, [0.7]);
}

thread_local!(static DROPS: Cell<u32> = const { Cell::new(0) });

#[derive(Differentiable)]
struct Ray(f64);

#[differentiable]
impl Clone for Ray {
    fn clone(&self) -> Self {
        Ray(0.5 * self.0)
    }
}

#[differentiable]
impl Drop for Ray {
    fn drop(&mut self) {
        DROPS.set(DROPS.get() + 1);
    }
}

#[test]
fn written_clones_and_drops_run() {
    assert_eq!((gradient!(|x: f64| Ray(x).clone().0, 1.0), DROPS.get()), (0.5, 2));
}

#[test]
fn a_variable_that_no_input_reaches_keeps_its_width() {
    fn whole(clock: f32) -> f64 {
        f64::from(clock.round())
    }
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let (mut clock, mut balance) = (0.0, 1.0);
        while clock < 1.0 {
            balance *= x[0];
            clock += 0.1;
        }
        balance * whole(clock)
    }
    check!(function, [1.1]);
}

#[test]
fn a_result_whose_type_comes_from_its_use_is_left_alone() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let squares = x.iter().map(|t| t * t).collect();
        let start: f64 = Default::default();
        std::convert::identity::<Vec<f64>>(squares).into_iter().fold(start, f64::max)
    }
    check!(function, [0.3, 0.7]);
}

#[test]
#[should_panic = "outside the derivative call"]
fn an_active_number_cannot_be_used_on_another_thread() {
    gradient!(
        |x: f64| std::thread::spawn(move || x * x).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        1.0
    );
}

#[test]
fn each_thread_has_its_tape() {
    std::thread::scope(|scope| {
        for point in [1.0, 2.0, 3.0] {
            scope.spawn(move || (0..200).for_each(|_| assert_eq!(gradient!(|x: f64| x * x, point), 2.0 * point)));
        }
    });
}

#[test]
#[should_panic = "whose type is a type parameter"]
fn a_cut_that_cannot_reach_its_floats_is_refused() {
    #[differentiable]
    fn product<T: std::ops::Mul<Output = T>>(x: T, #[no_derivative] weight: T) -> T {
        x * weight
    }
    #[differentiable]
    fn square<T: std::ops::Mul<Output = T> + Copy>(x: T) -> T {
        product(x, x)
    }
    gradient!(|x: f64| square(x), 3.0);
}

#[test]
fn a_panic_leaves_the_next_gradient_sound() {
    #[differentiable]
    fn fragile(x: f64) -> f64 {
        let cube = x * x * x;
        assert!(cube > 0.0, "{cube} is negative");
        cube
    }
    #[cotangent::no_derivative]
    fn survives() -> f64 {
        f64::from(std::panic::catch_unwind(|| gradient!(|x: f64| fragile(x * x * x), -1.0)).is_err())
    }
    assert_eq!(survives(), 1.0);
    assert_eq!(gradient!(|x: f64| fragile(x) + x, 2.0), 13.0);
    // The interrupted tape goes on recording.
    assert_eq!(gradient!(|x: f64| x * x * survives() * x, 2.0), 12.0);
}

#[test]
fn a_full_tape_panics_and_the_next_one_is_sound() {
    use cotangent::__private::{Plain, Recording, Tape};
    let overfilled = std::panic::catch_unwind(|| {
        let _recording = Recording::<Plain>::start();
        Tape::<Plain>::inputs(1 << 30);
    });
    let message = overfilled.unwrap_err().downcast::<String>().unwrap();
    assert_eq!(*message, "the tape is full: one derivative can record 1073741824 operations");
    assert_eq!(gradient!(|x: f64| x * x, 3.0), 6.0);
}

#[test]
#[allow(non_snake_case)]
fn a_variable_in_capitals_is_no_constant() {
    #[differentiable]
    fn dot(w: &[f64], data: &[f64]) -> f64 {
        w.iter().zip(data).map(|(w, x)| w * x).sum()
    }
    #[differentiable]
    fn by_rows(x: f64, Pr: f64, #[no_derivative] rows: &[Vec<f64>]) -> f64 {
        let (Re, mut total) = (2.0 * x, 0.0);
        for X in rows {
            total += Re * Pr * X.iter().sum::<f64>();
        }
        total
    }
    #[differentiable]
    fn square(x: f64) -> f64 {
        let K = 2.0 * x;
        K * K
    }
    for k in [1.0, 10.0] {
        let (X, mut Y) = (vec![k, 2.0 * k], vec![0.0, k]);
        let VIEW = &X[..];
        assert_eq!(gradient!(|w: &[f64]| dot(w, &X) + dot(w, VIEW), &[1.0, 1.0]), [2.0 * k, 4.0 * k]);
        let twice = gradient!(
            |w: &[f64]| {
                let before = dot(w, &Y);
                Y[0] = 1.0;
                before + dot(w, &Y)
            },
            &[1.0, 1.0]
        );
        assert_eq!(twice, [1.0, 2.0 * k]);
    }
    let rows = [vec![1.0], vec![2.0, 4.0]];
    assert_eq!(cotangent::derivative!(|x: f64| by_rows(x, 0.5, &rows), 1.0), 7.0);
    assert_eq!(gradient!(square, 1.0), 8.0);
}

#[test]
#[allow(non_snake_case)]
fn a_variable_may_be_named_like_a_type() {
    #[differentiable]
    fn inverse(x: f64) -> Option<f64> {
        (x != 0.0).then(|| 1.0 / x)
    }
    #[differentiable]
    fn thrice(x: f64) -> f64 {
        let Some(Kinv) = inverse(x) else { return 0.0 };
        let second = match inverse(x) {
            Some(Sinv) => vec![Sinv],
            None => Vec::new(),
        };
        if let Some(Minv) = inverse(x) { Kinv + second[0] + Minv } else { 0.0 }
    }
    #[differentiable]
    fn drag(Re: f64, Xs: &[f64]) -> f64 {
        gradient!(|v: f64| Re * v * v + Xs[0] * v, 3.0)
    }
    assert_eq!(gradient!(thrice, 2.0), -0.75);
    for Re in [1.0, 10.0] {
        let Xtrain = vec![Re];
        assert_eq!(gradient!(|x: f64| drag(x, &Xtrain) * Xtrain[0] + Re * x, 2.0), 7.0 * Re);
    }
}

#[test]
#[allow(clippy::unnecessary_mut_passed)]
fn a_unit_struct_or_a_variant_is_no_variable() {
    #[derive(cotangent::Differentiable)]
    struct Double;
    #[derive(cotangent::Differentiable)]
    struct Metres(f64);
    #[derive(Clone, Copy)]
    enum Power {
        Square,
        Cube,
    }
    use Power::*;
    #[differentiable]
    impl Double {
        fn of(&self, x: f64) -> f64 {
            2.0 * x
        }
        fn once(self, x: f64) -> f64 {
            self.of(x)
        }
    }
    #[differentiable]
    fn raised(power: Power, by: Double, x: f64) -> f64 {
        match (power, Some(&by)) {
            (Square, Some(Double)) => by.of(x * x),
            (Cube, _) => x * raised(Square, by, x),
            _ => 0.0,
        }
    }
    assert_eq!(gradient!(|x: f64| raised(Cube, Double, x) + Double.of(x) + Double {}.once(x), 1.0), 10.0);
    assert_eq!(gradient!(|x: f64| Double::of(&mut Double, x), 1.0), 2.0);
    assert_eq!(gradient!(|x: f64| [x].map(Metres)[0].0 * Metres(x).0 + None.unwrap_or(x), 3.0), 7.0);
}

#[test]
fn each_type_argument_has_its_own_constants() {
    trait Scheme {
        const WEIGHTS: [f64; 2];
    }
    impl Scheme for u8 {
        const WEIGHTS: [f64; 2] = [1.0, 2.0];
    }
    impl Scheme for u16 {
        const WEIGHTS: [f64; 2] = [3.0, 4.0];
    }
    #[differentiable]
    fn qualified<S: Scheme>(x: f64) -> f64 {
        x * <S>::WEIGHTS.iter().sum::<f64>()
    }
    fn slope<Chosen: Scheme>() -> f64 {
        gradient!(|x: f64| x * Chosen::WEIGHTS.iter().sum::<f64>(), 1.0)
    }
    assert_eq!([gradient!(qualified::<u8>, 1.0), gradient!(qualified::<u16>, 1.0)], [3.0, 7.0]);
    assert_eq!([slope::<u8>(), slope::<u16>()], [3.0, 7.0]);
}

#[test]
fn a_parameter_without_a_derivative_may_be_a_pattern() {
    #[derive(Clone, Copy, Differentiable)]
    struct Spring {
        stiffness: f64,
    }
    #[differentiable]
    impl Spring {
        fn force(&self, #[no_derivative] (from, to): (f64, f64)) -> f64 {
            self.stiffness * (to - from)
        }
    }
    #[differentiable]
    fn stretched(x: f64, #[no_derivative] Spring { stiffness }: Spring) -> f64 {
        stiffness * x
    }
    assert_eq!(gradient!(|x: f64| Spring { stiffness: x }.force((x, 3.0 * x)), 1.0), 2.0);
    assert_eq!(gradient!(|x: f64| stretched(x, Spring { stiffness: x }), 3.0), 3.0);
}

#[test]
fn a_word_inside_a_name_is_no_keyword() {
    #[derive(Differentiable)]
    struct Simplex(f64);
    #[differentiable(checkpoint)]
    fn simplex(x: f64) -> Simplex {
        Simplex(x * x)
    }
    assert_eq!(gradient!(|x: f64| simplex(x).0, 3.0), 6.0);
}
