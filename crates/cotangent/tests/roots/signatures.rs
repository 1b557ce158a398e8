//! What a solver may take and give.

use cotangent::{Differentiable, Tier, differentiable, explain, gradient, jvp};

use crate::{assert_all_close, assert_close, bisect};

#[test]
fn arguments_that_only_the_solver_uses() {
    #[derive(Clone)]
    struct Options {
        tolerance: f64,
    }
    #[differentiable]
    fn residual(x: &f64, a: f64, power: i32, _: f64, #[no_derivative] _options: Options, _: &mut usize) -> f64 {
        x.powi(power) - a
    }
    #[differentiable(root_of = residual)]
    fn newton(a: f64, power: i32, guess: f64, #[no_derivative] options: Options, steps: &mut usize) -> f64 {
        let mut x = guess;
        while (x.powi(power) - a).abs() > options.tolerance {
            x -= (x.powi(power) - a) / (f64::from(power) * x.powi(power - 1));
            *steps += 1;
        }
        x
    }
    let mut steps = 0;
    let (by_a, by_guess) =
        gradient!(|a: f64, guess: f64| newton(a, 2, guess, Options { tolerance: 1e-14 }, &mut steps), 4.0, 1.0);
    assert_all_close(&[by_a, by_guess], &[0.25, 0.0]);
    assert_eq!(steps, 5);
}

#[test]
fn narrow_floats_arrays_and_tuples() {
    #[differentiable]
    fn square(x: f32, a: f32) -> f32 {
        x * x - a
    }
    #[differentiable(root_of = square)]
    fn narrow(a: f32) -> f32 {
        a.sqrt()
    }
    assert!((gradient!(narrow, 2.0) - 0.5 / 2.0_f32.sqrt()).abs() < 1e-6);

    #[differentiable]
    fn reversed<const N: usize>(x: [f64; N], b: [f64; N]) -> [f64; N] {
        std::array::from_fn(|i| 2.0 * x[N - 1 - i] - b[i])
    }
    #[differentiable(root_of = reversed)]
    fn halves<const N: usize>(b: [f64; N]) -> [f64; N] {
        std::array::from_fn(|i| b[N - 1 - i] / 2.0)
    }
    assert_eq!(gradient!(|b: [f64; 3]| halves(b)[0], [1.0, 2.0, 3.0]), [0.0, 0.0, 0.5]);

    #[differentiable]
    fn sum_and_gap((x, y, _): (f64, f64, usize), given: Vec<f64>) -> [f64; 2] {
        [x + y - given[0], x - y - given[1]]
    }
    #[differentiable(root_of = sum_and_gap)]
    fn pair(given: Vec<f64>) -> (f64, f64, usize) {
        ((given[0] + given[1]) / 2.0, (given[0] - given[1]) / 2.0, 1)
    }
    assert_eq!(gradient!(|given: Vec<f64>| pair(given).1, vec![3.0, 1.0]), [0.5, -0.5]);
}

#[derive(Differentiable)]
struct Market {
    demand: f64,
    supply: f64,
}

#[derive(Differentiable)]
struct Deal {
    price: f64,
    amount: f64,
}

#[differentiable]
impl Market {
    fn excess(&self, price: f64, tax: f64) -> f64 {
        self.supply * price - self.demand / (price * tax)
    }

    #[differentiable(root_of = Self::excess)]
    fn price(&self, tax: f64) -> f64 {
        bisect(0.0, 99.0, |price| self.excess(price, tax))
    }

    #[differentiable(root_of = gaps)]
    fn deal(&self) -> Deal {
        let price = self.price(1.0);
        Deal { price, amount: self.supply * price }
    }

    #[differentiable(root_of = Market::shortfall)]
    fn amount(&self) -> f64 {
        self.deal().amount
    }
}

#[differentiable]
impl Market {
    fn shortfall(&self, amount: f64) -> f64 {
        amount * amount - self.supply * self.demand
    }
}

#[differentiable]
fn gaps(deal: &Deal, market: &Market) -> Deal {
    Deal { price: deal.price - market.demand / deal.amount, amount: deal.amount - market.supply * deal.price }
}

#[test]
fn methods_and_structs() {
    let market = Market { demand: 9.0, supply: 4.0 };
    let (by_market, by_tax) = gradient!(|market: &Market, tax: f64| market.price(tax), &market, 1.0);
    assert_all_close(&[by_market.demand, by_market.supply, by_tax], &[1.0 / 12.0, -3.0 / 16.0, -0.75]);
    let by_market = gradient!(|market: &Market| market.deal().amount + market.amount(), &market);
    assert_all_close(&[by_market.demand, by_market.supply], &[2.0 / 3.0, 1.5]);
}

#[differentiable]
mod spring {
    #[derive(cotangent::Differentiable)]
    pub struct Spring {
        pub stiffness: f64,
    }

    impl Spring {
        fn imbalance(&self, stretch: f64, load: f64) -> f64 {
            self.stiffness * stretch - load
        }

        #[differentiable(root_of = Self::imbalance)]
        fn stretch(&self, load: f64, #[no_derivative] limit: f64) -> f64 {
            crate::bisect(0.0, limit, |stretch| self.imbalance(stretch, load))
        }

        pub fn work(&self, load: f64) -> f64 {
            load * self.stretch(load, load * load)
        }
    }
}

#[test]
fn a_method_in_the_compiled_tier() {
    assert_eq!(explain!(spring::Spring::work).tier(), Tier::Compiled);
    let (by_spring, by_load) =
        gradient!(|s: &spring::Spring, load: f64| s.work(load), &spring::Spring { stiffness: 2.0 }, 3.0);
    assert_all_close(&[by_spring.stiffness, by_load], &[-2.25, 3.0]);
}

#[differentiable]
mod fallible {
    fn residual(x: f64, a: f64) -> f64 {
        x * x - a
    }

    #[differentiable(root_of = residual)]
    pub fn optional(a: f64) -> Option<f64> {
        (a > 0.0).then(|| a.sqrt())
    }

    #[differentiable(root_of = residual)]
    pub fn explained(a: f64) -> Result<f64, String> {
        optional(a).ok_or(format!("{a} has no root"))
    }

    pub fn either(a: f64) -> f64 {
        optional(a).unwrap_or(a)
    }
}

#[test]
fn a_solver_may_fail() {
    assert_close(gradient!(fallible::either, 4.0), 0.25);
    assert_close(gradient!(fallible::either, -4.0), 1.0);
    assert_eq!(jvp!(|a: f64| fallible::explained(a).unwrap_or(a), 4.0 => 1.0), (2.0, 0.25));
    assert_eq!(jvp!(|a: f64| fallible::explained(a).unwrap_or(a), -4.0 => 1.0), (-4.0, 1.0));
}

#[test]
fn a_method_may_take_constants() {
    #[derive(Differentiable)]
    struct Lever {
        arm: f64,
    }
    struct Gearing(i32);
    #[differentiable]
    impl Lever {
        fn torque(
            &self,
            force: f64,
            #[no_derivative] loads: &[f64],
            #[no_derivative] market: &Market,
            #[no_derivative] gearing: &Gearing,
            #[no_derivative] friction: f64,
        ) -> f64 {
            force * self.arm * f64::from(gearing.0) - loads[0] * market.demand - friction
        }

        #[differentiable(root_of = Self::torque)]
        fn force(
            &self,
            #[no_derivative] loads: &[f64],
            #[no_derivative] market: &Market,
            #[no_derivative] gearing: &Gearing,
            #[no_derivative] friction: f64,
        ) -> f64 {
            (loads[0] * market.demand + friction) / self.arm / f64::from(gearing.0)
        }
    }
    let force = gradient!(
        |arm: f64, load: f64| Lever { arm }.force(&[load], &Market { demand: load, supply: 0.0 }, &Gearing(2), load),
        2.0,
        3.0
    );
    assert_all_close(&[force.0, force.1], &[-1.5, 0.0]);
}

#[test]
fn a_map_of_equations_has_no_order() {
    use std::collections::HashMap;
    #[differentiable]
    fn residual(x: &HashMap<usize, f64>, a: &HashMap<usize, f64>) -> HashMap<usize, f64> {
        (0..x.len()).map(|i| (i, (i + 1) as f64 * x[&i] - a[&i])).collect()
    }
    #[differentiable(root_of = residual)]
    fn shares(a: &HashMap<usize, f64>) -> HashMap<usize, f64> {
        a.iter().map(|(&i, a)| (i, a / (i + 1) as f64)).collect()
    }
    let a: HashMap<usize, f64> = (0..20).map(|i| (i, 1.0)).collect();
    let slopes = gradient!(|a: &HashMap<usize, f64>| shares(a)[&3], &a);
    (0..20).for_each(|i| assert_close(slopes[&i], if i == 3 { 0.25 } else { 0.0 }));
}
