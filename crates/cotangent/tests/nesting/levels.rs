use cotangent::{derivative, differentiable, gradient, no_derivative, stop_gradient};

#[test]
fn an_outer_variable_is_a_constant_of_the_inner_derivative() {
    assert_eq!(derivative!(|x: f64| x * derivative!(|y: f64| x + y, 5.0), 7.0), 1.0);
    assert_eq!(gradient!(|x: f64| x * gradient!(|y: f64| x + y, 5.0), 7.0), 1.0);
    assert_eq!(gradient!(|x: f64| x * derivative!(|y: f64| x * y, x), 3.0), 6.0);
    assert_eq!(derivative!(|x: f64| x * gradient!(|y: f64| x * y * y, x), 2.0), 24.0);
}

#[test]
fn three_levels_each_keep_their_variable() {
    let third = gradient!(|x: f64| derivative!(|y: f64| gradient!(|z: f64| (x * y * z).powi(2), 5.0), 3.0), 2.0);
    assert_eq!(third, 8.0 * 2.0 * 3.0 * 5.0);
}

#[test]
fn functions_that_take_derivatives_compose() {
    #[differentiable]
    fn first(x: f64) -> f64 {
        gradient!(|t: f64| t.powi(6), x)
    }
    #[differentiable]
    fn second(x: f64) -> f64 {
        derivative!(first, x)
    }
    #[differentiable]
    fn third(x: f64) -> f64 {
        gradient!(second, x)
    }
    assert_eq!([first(2.0), second(2.0), third(2.0), gradient!(third, 2.0)], [192.0, 480.0, 960.0, 1440.0]);
}

#[test]
fn a_slope_of_zero_keeps_its_own_slope() {
    assert_eq!(derivative!(|x: f64| gradient!(|y: f64| y.cos(), x), 0.0), -1.0);
    assert_eq!(gradient!(|x: f32| derivative!(|y: f32| y * y * y + y * y, x), 0.0), 2.0);
}

#[test]
fn a_cut_holds_at_every_level() {
    #[no_derivative]
    fn slope(x: f64) -> f64 {
        gradient!(|y: f64| y * y, x)
    }
    assert_eq!(gradient!(|x: f64| x * slope(x), 3.0), 6.0);
    assert_eq!(gradient!(|x: f64| x * gradient!(|y: f64| y * stop_gradient(x * y), x), 3.0), 9.0);
}

#[test]
fn a_local_function_and_a_local_macro_take_derivatives() {
    #[differentiable]
    fn curvature(x: f64) -> f64 {
        #[differentiable]
        fn slope(x: f64) -> f64 {
            gradient!(|y: f64| y.powi(4), x)
        }
        macro_rules! slope_of {
            ($f:path, $at:expr) => {
                derivative!($f, $at)
            };
        }
        slope_of!(slope, x)
    }
    assert_eq!(gradient!(curvature, 2.0), 48.0);
}
