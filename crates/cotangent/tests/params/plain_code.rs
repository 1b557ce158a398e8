//! What code without the attribute gets from a parameter that has a derivative.

use cotangent::{Differentiable, Param, differentiable, gradient, jvp, no_derivative, params, stop_gradient};

fn plain(w: &Param<f64>) -> f64 {
    *w.read()
}

#[test]
#[should_panic(expected = "without `#[differentiable]` read a `Param`")]
fn a_listed_parameter_is_no_constant() {
    let w = Param::new(3.0);
    gradient!(|| stop_gradient(plain(&w)) * plain(&w), &params![w]);
}

#[test]
#[should_panic(expected = "without `#[differentiable]` read a `Param`")]
fn nor_is_an_assigned_one() {
    let w = Param::new(3.0);
    jvp!(|x: f64| { w.set(x); plain(&w) }, 1.0 => 1.0);
}

#[test]
#[should_panic(expected = "without `#[differentiable]` read a `Param`")]
fn nor_is_one_read_before_the_call() {
    let w = Param::new(3.0);
    let early = w.read();
    gradient!(|| 2.0 * *early, &params![w]);
}

#[test]
#[should_panic(expected = "without `#[differentiable]` read a `Param`")]
fn nor_are_flat_copies() {
    let set = params![Param::new(3.0)];
    gradient!(|| set.to_flat()[0], &set);
}

#[test]
#[should_panic(expected = "without `#[differentiable]` read a `Param`")]
fn a_plain_write_would_lose_the_derivative_too() {
    fn double(w: &Param<f64>) {
        *w.write() *= 2.0;
    }
    let w = Param::new(3.0);
    gradient!(
        || {
            double(&w);
            *w.read()
        },
        &params![w]
    );
}

#[test]
fn unlisted_and_overwritten_parameters_are_constants() {
    fn reset(w: &Param<f64>) {
        w.set(10.0);
    }
    let (w, other) = (Param::new(3.0), Param::new(2.0));
    let grads = gradient!(
        || {
            let first = *w.read() * plain(&other) * *other.read();
            reset(&w);
            reset(&other);
            first * *w.read() * *other.read()
        },
        &params![w]
    );
    assert_eq!(grads[&w], 400.0);
}

#[no_derivative]
fn frozen(w: &Param<f64>) -> f64 {
    plain(w)
}

#[derive(Differentiable)]
struct Holder(Param<f64>);

#[differentiable]
impl Holder {
    #[no_derivative]
    fn frozen(&self) -> f64 {
        plain(&self.0)
    }
}

#[differentiable]
fn scaled(x: f64, #[no_derivative] factor: f64) -> f64 {
    x * factor
}

#[test]
fn a_cut_makes_a_constant() {
    let w = Param::new(3.0);
    let (set, holder) = (params![w], Holder(w.clone()));
    assert_eq!(gradient!(|| *w.read() * frozen(&w), &set)[&w], 3.0);
    assert_eq!(gradient!(|| *w.read() * holder.frozen(), &set)[&w], 3.0);
    assert_eq!(gradient!(|| *w.read() * stop_gradient(*w.read() + plain(&w)), &set)[&w], 6.0);
    assert_eq!(gradient!(|| scaled(*w.read(), *w.read()), &set)[&w], 3.0);
}

#[test]
fn printing_loses_nothing() {
    fn describe(w: &Param<f64>) -> String {
        format!("{w} {w:?} {:.1} {}", w.read(), params![w])
    }
    let w = Param::new(3.0);
    let ((_, text), _) =
        cotangent::value_and_gradient!(|| (*w.read(), format!("{} {}", describe(&w), w.read())), &params![w]);
    assert_eq!(text, "3 Param(3.0) 3.0 Params [[3.0]] 3");
}

fn slope(w: &Param<f64>) -> f64 {
    gradient!(|x: f64| x * *w.read(), 1.0)
}

#[test]
#[should_panic(expected = "whose derivative an outer call is taking")]
fn a_hidden_derivative_call_is_plain_code() {
    let w = Param::new(3.0);
    gradient!(|| slope(&w), &params![w]);
}

#[test]
fn a_cut_can_take_gradients_of_its_own() {
    #[no_derivative]
    fn slopes(w: &Param<f64>) -> f64 {
        slope(w) + gradient!(|| w.read().powi(2), &params![w])[w]
    }
    let w = Param::new(3.0);
    assert_eq!(gradient!(|| *w.read() * slopes(&w) + *w.read(), &params![w])[&w], 10.0);
}

#[test]
#[should_panic(expected = "without `#[differentiable]` read a `Param`")]
fn a_cut_does_not_cover_a_call_inside_it() {
    #[no_derivative]
    fn inner(w: &Param<f64>) -> f64 {
        gradient!(|| plain(w), &params![w])[w]
    }
    let w = Param::new(3.0);
    gradient!(|x: f64| x * inner(&w), 1.0);
}

#[test]
#[should_panic(expected = "without `#[differentiable]` read a `Param`")]
fn a_custom_rule_does_not_hide_a_read() {
    static GAIN: std::sync::LazyLock<Param<f64>> = std::sync::LazyLock::new(|| Param::new(3.0));
    #[differentiable(derivative = *GAIN.read())]
    fn amplified(x: f64) -> f64 {
        x * *GAIN.read()
    }
    gradient!(|| amplified(2.0), &params![GAIN]);
}
