//! The ways to a parameter, and the forms of a call by `Params`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, RwLock};

use cotangent::{
    Differentiable, Param, Params, Tier, differentiable, explain, gradient, params, pullback, value_and_gradient,
};

#[test]
fn only_listed_parameters_get_gradients() {
    let (x, y, z) = (Param::new(vec![1.0, 2.0]), Param::new(7.0), Param::new(10.0));
    let (unused, tied) = (Param::new(vec![1.0; 3]), y.clone());
    let (value, grads) = value_and_gradient!(
        || x.read().iter().sum::<f64>() * *y.read() * *z.read() + *tied.read(),
        &params![x, y, unused, tied]
    );
    assert_eq!((value, grads.len(), grads.get(&z)), (217.0, 3, None));
    assert_eq!(grads.to_flat(), [70.0, 70.0, 31.0, 0.0, 0.0, 0.0]);
}

static GAIN: LazyLock<Param<f64>> = LazyLock::new(|| Param::new(3.0));
static SCALE: RwLock<f64> = RwLock::new(2.0);

#[differentiable]
fn squared_gain() -> f64 {
    *SCALE.read().unwrap() * GAIN.read().powi(2)
}

#[test]
fn a_named_function_takes_params_in_any_form() {
    let set = params![GAIN];
    let borrowed = &set;
    assert_eq!(gradient!(squared_gain, &params![GAIN])[&*GAIN], 12.0);
    assert_eq!(gradient!(squared_gain, &set).get(&GAIN), Some(&12.0));
    assert_eq!(value_and_gradient!(self::squared_gain, borrowed).0, 18.0);
    assert_eq!(pullback!(squared_gain, set).1(0.5).to_flat(), [6.0]);
}

#[differentiable]
fn boosted(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x * squared_gain()).sum()
}

#[differentiable]
mod unit {
    pub fn gain() -> f64 {
        *super::GAIN.read()
    }

    pub fn total(x: &[f64]) -> f64 {
        x.iter().map(|x| x * gain()).sum()
    }
}

#[test]
fn the_compiled_tier_declines_whatever_reaches_a_parameter() {
    assert_eq!([explain!(squared_gain).tier(), explain!(unit::total).tier()], [Tier::General; 2]);
    let data = vec![1.0; 100];
    assert_eq!(gradient!(|| boosted(&data), &params![GAIN]).to_flat(), [1200.0]);
    assert_eq!(gradient!(|| unit::total(&data), &params![GAIN]).to_flat(), [100.0]);
    let x = Param::new(data);
    assert_eq!(gradient!(|| boosted(&x.read()), &params![GAIN, x]).to_flat()[..2], [1200.0, 36.0]);
    assert_eq!(gradient!(boosted, &[1.0]), [36.0]);
}

#[derive(Debug, Differentiable)]
struct Layer {
    weights: Param<Vec<f64>>,
    biases: Vec<Param<f64>>,
    input: f64,
}

#[differentiable]
impl Layer {
    fn apply(&self, x: f64) -> f64 {
        self.weights.read().iter().zip(&self.biases).map(|(w, b)| (w * x + *b.read()).powi(2)).sum()
    }

    fn output(&self) -> f64 {
        self.apply(self.input)
    }
}

#[test]
fn through_a_derived_struct() {
    let layer =
        Layer { weights: Param::new(vec![1.0, 2.0]), biases: vec![Param::new(1.0), Param::new(0.0)], input: 3.0 };
    let mut set = params![layer.weights];
    set.extend(&layer.biases);
    assert_eq!(gradient!(|| layer.apply(3.0), &set).to_flat(), [24.0, 36.0, 8.0, 12.0]);
    assert_eq!(gradient!(|| layer.output(), &set).to_flat(), [24.0, 36.0, 8.0, 12.0]);
    assert_eq!(gradient!(Layer::output, &layer).input, 32.0);
}

#[test]
fn through_arguments_containers_and_an_underived_struct() {
    struct Net {
        named: BTreeMap<&'static str, Param<f32>>,
        shared: Arc<Param<f32>>,
    }
    #[differentiable]
    fn product(factors: &[Param<f32>], last: Param<f32>) -> f32 {
        factors.iter().map(|factor| *factor.read()).product::<f32>() * *last.read()
    }
    #[differentiable]
    fn run(net: &Net, factors: &[Param<f32>]) -> f32 {
        product(factors, net.named["a"].clone()) + *net.shared.read()
    }
    let net = Net { named: BTreeMap::from([("a", Param::new(5.0))]), shared: Arc::new(Param::new(1.0)) };
    let factors = vec![Param::new(2.0_f32), Param::new(3.0)];
    let set = factors.iter().collect::<Params>().union(&params![net.named["a"], net.shared]);
    assert_eq!(gradient!(|| run(&net, &factors), &set).to_flat(), [15.0, 10.0, 6.0, 1.0]);
    assert_eq!(gradient!(|| *factors[1].read() * *net.shared.read(), &set)[&factors[1]], 1.0_f32);
}

#[test]
fn a_parameter_holds_any_differentiable_value() {
    #[derive(Differentiable)]
    struct Spring {
        stiffness: f64,
        ends: (Arc<f64>, Arc<f64>),
        turns: u32,
    }
    #[differentiable]
    fn force(spring: &Spring) -> f64 {
        spring.stiffness * *spring.ends.0 * *spring.ends.1 * spring.turns as f64
    }
    let end = Arc::new(3.0);
    let (spring, other) =
        (Param::new(Spring { stiffness: 2.0, ends: (end.clone(), end.clone()), turns: 2 }), Param::new(end));
    let grads = gradient!(|| force(&spring.read()) + **other.read(), &params![spring, other]);
    assert_eq!((grads[&spring].stiffness, *grads[&spring].ends.0, *grads[&other]), (18.0, 24.0, 1.0));
}

#[test]
fn a_call_converts_a_value_once() {
    static COPIES: AtomicUsize = AtomicUsize::new(0);
    struct Counter;
    impl Clone for Counter {
        fn clone(&self) -> Self {
            COPIES.fetch_add(1, Relaxed);
            Counter
        }
    }
    #[derive(Differentiable)]
    struct Counted(f64, #[no_derivative] Counter);
    let (listed, unlisted) = (Param::new(Counted(1.0, Counter)), Param::new(Counted(2.0, Counter)));
    let grads = gradient!(|| (0..50).map(|_| listed.read().0 * unlisted.read().0).sum::<f64>(), &params![listed]);
    assert_eq!((grads.to_flat(), COPIES.load(Relaxed)), (vec![100.0], 2));
}

#[test]
fn by_products_and_results() {
    #[differentiable]
    fn root(w: &Param<f64>) -> Result<(f64, Vec<f64>), String> {
        let w = *w.read();
        if w < 0.0 { Err(format!("{w} is negative")) } else { Ok((w.sqrt(), vec![2.0 * w])) }
    }
    let w = Param::new(4.0);
    let set = params![w];
    let ((value, by_product), grads) = value_and_gradient!(|| root(&w), &set).unwrap();
    assert_eq!((value, by_product, grads[&w]), (2.0, vec![8.0], 0.25));
    w.set(-1.0);
    assert_eq!(gradient!(|| root(&w), &set).unwrap_err(), "-1 is negative");
}

#[test]
fn a_pullback_outlives_a_change_of_shape() {
    let w = Param::new(vec![2.0, 3.0]);
    let (value, back) = pullback!(|| [w.read()[0] * w.read()[1], w.read()[1]], &params![w]);
    w.set(vec![]);
    let (first, second) = (back([1.0, 0.0]), back([0.0, 2.0]));
    assert_eq!((value, &first[&w], &second[&w]), ([6.0, 3.0], &vec![3.0, 2.0], &vec![0.0, 2.0]));
}

#[test]
fn a_reading_stands_wherever_a_value_does() {
    #[differentiable]
    fn weighted(gain: &Param<f64>, pair: Option<&Param<[f64; 2]>>) -> f64 {
        let Some(pair) = pair else { return 0.0 };
        let [a, b] = *pair.read();
        let gain = &*gain.read();
        match *gain {
            gain if gain > 0.0 && pair.read()[0] < b => gain * a * b,
            _ => 0.0,
        }
    }
    let (pair, terms) = (Param::new([2.0, 5.0]), vec![Param::new(1.0), Param::new(2.0)]);
    assert_eq!(gradient!(|| weighted(&GAIN, Some(&pair)), &params![GAIN, pair]).to_flat(), [10.0, 15.0, 6.0]);
    let set: Params = terms.iter().collect();
    let grads = gradient!(
        || {
            let mut total = 0.0;
            for term in &terms {
                total += *term.read() * *term.read();
            }
            total + terms.iter().map(|term| *term.read()).sum::<f64>() + *Param::read(&terms[0])
        },
        &set
    );
    assert_eq!(grads.to_flat(), [4.0, 5.0]);
}
