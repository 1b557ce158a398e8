use cotangent::{derivative, gradient, jvp, stop_gradient};
use num_traits::{AsPrimitive, Float};

fn recast<T: Float, U: Float>(x: T) -> U {
    U::from(x).unwrap()
}

fn through_f64<T: Float>(x: T) -> T {
    T::from(x.to_f64().unwrap().exp()).unwrap()
}

#[test]
fn a_cast_between_floats_has_slope_one() {
    assert_eq!(gradient!(|x: f64| recast::<f64, f64>(x) * x, 3.0), 6.0);
    assert_eq!(derivative!(|x: f64| recast::<f64, f32>(x).powi(2), 3.0), 6.0);
    assert_eq!(gradient!(|x: f32| AsPrimitive::<f64>::as_(x).powi(2), 3.0), 6.0);
}

#[test]
fn a_cast_to_an_integer_is_flat() {
    fn stairs<T: Float + AsPrimitive<usize>>(x: T) -> T {
        x * T::from(x.to_i32().unwrap()).unwrap() * T::from(x.as_()).unwrap()
    }
    assert_eq!(gradient!(|x: f64| stairs(x), 3.5), 9.0);
}

#[test]
fn a_constant_may_become_a_plain_float() {
    assert_eq!(gradient!(|x: f64| x * through_f64(stop_gradient(x)), 1.0), 1.0_f64.exp());
    let (_, slope) = jvp!(|x: f64, y: f64| x * through_f64(y), 2.0 => 1.0, 1.0 => 0.0);
    assert_eq!(slope, 1.0_f64.exp());
}

#[test]
#[should_panic = "`to_f64` would lose the derivative of 1"]
fn to_f64_refuses_a_recorded_number() {
    gradient!(|x: f64| through_f64(x), 1.0);
}

#[test]
#[should_panic = "`to_f64` would lose the derivative of 0"]
fn to_f64_refuses_a_number_that_has_only_curvature() {
    derivative!(|x: f64| derivative!(|y: f64| through_f64(y * y), x), 0.0);
}

#[test]
#[should_panic = "`integer_decode` would lose the derivative"]
fn the_bits_of_an_active_number_are_refused() {
    fn mantissa<T: Float>(x: T) -> T {
        T::from(x.integer_decode().0).unwrap()
    }
    derivative!(|x: f64| mantissa(x), 1.0);
}

#[test]
#[should_panic = "`as_` would lose the derivative"]
fn as_a_plain_float_is_refused() {
    fn widened<T: AsPrimitive<f64>>(x: T) -> f64 {
        x.as_()
    }
    gradient!(|x: f64| widened(x), 1.0);
}
