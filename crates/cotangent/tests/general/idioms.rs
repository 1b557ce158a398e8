//! Macros that make items, constants that hold code, inferred casts, and values that outlive their statement.

use cotangent::differentiable;

use crate::check;

#[differentiable]
mod made_by_macros {
    use cotangent::Differentiable;

    trait Real: Copy + std::ops::Mul<Output = Self> {
        const TWO: Self;
        fn of(value: f64) -> Self;
    }

    macro_rules! real {
        ($float:ty) => {
            impl Real for $float {
                const TWO: Self = 2.0;
                fn of(value: f64) -> Self {
                    value.sin() as $float
                }
            }
        };
    }
    macro_rules! reals {
        ($($float:ty),*) => { $(real!($float);)* };
    }
    reals!(f32, f64);

    macro_rules! doubled {
        ($($field:ident),*) => { $(fn $field(&self) -> f64 { 2.0 * self.$field })* };
    }

    #[derive(Differentiable)]
    struct Pair {
        left: f64,
        right: f64,
    }

    impl Pair {
        doubled!(left, right);
    }

    fn scaled<T: Real>(value: T, by: f64) -> T {
        value * T::TWO * T::of(by)
    }

    pub fn items(x: &[f64]) -> f64 {
        let pair = Pair { left: x[0], right: x[1] };
        scaled(pair.left(), pair.right())
    }

    macro_rules! sum_scaled {
        ($($term:expr),*) => {{
            let mut sum = [$(scaled($term, 1.0)),*].iter().product::<f64>();
            $(sum += scaled($term, sum);)*
            sum
        }};
    }

    pub fn repetitions(x: &[f64]) -> f64 {
        sum_scaled!(x[0], x[1], 0.5)
    }
}

#[test]
fn macros_make_impls_and_methods() {
    check!(made_by_macros::items, [0.3, 0.7]);
}

#[test]
fn repetitions_call_functions() {
    check!(made_by_macros::repetitions, [0.3, 0.7]);
}

fn without_twin(value: f64) -> f64 {
    value + 1.0
}

#[differentiable]
mod declared {
    use cotangent::Differentiable;

    #[derive(Clone, Copy, Differentiable)]
    struct Law {
        weight: f64,
        shape: fn(f64) -> f64,
    }

    const LAWS: &[Law] = &[Law { weight: 2.0, shape: f64::sin }, Law { weight: 0.5, shape: |v| v * v }];
    static LINK: fn(f64) -> f64 = f64::exp;
    const PLAIN: fn(f64) -> f64 = super::without_twin;

    pub fn tables(x: &[f64]) -> f64 {
        let laws = LAWS.iter();
        laws.map(|law| law.weight * (law.shape)(x[0])).sum::<f64>() * LINK(x[1]) * PLAIN(2.0)
    }

    #[derive(Differentiable)]
    struct Row<const N: usize = 2, T = f64>([T; N]);

    impl Row {
        fn product(&self) -> f64 {
            self.0[0] * self.0[1]
        }
    }

    impl Row<1> {
        fn only(&self) -> f64 {
            self.0[0]
        }
    }

    pub fn defaults(x: &[f64]) -> f64 {
        let (pair, single): (Row, Row<1>) = (Row([x[0], x[1]]), Row([x[0]]));
        pair.product() * single.only()
    }

    #[derive(Differentiable)]
    enum Gate {
        X(f64),
    }

    const LOW: f64 = 0.0;
    const HIGH: f64 = 0.5;

    pub fn capitals(x: &[f64]) -> f64 {
        let level = |Gate::X(angle)| match angle {
            LOW => 1.0,
            LOW..HIGH => angle * angle,
            _ => angle.sin(),
        };
        x.iter().copied().map(Gate::X).map(level).product()
    }
}

#[test]
fn constants_hold_functions() {
    check!(declared::tables, [0.3, 0.7]);
}

#[test]
fn generic_parameters_have_defaults() {
    check!(declared::defaults, [0.3, 0.7]);
}

#[test]
fn variants_and_patterns_in_capitals() {
    check!(declared::capitals, [0.3, 0.7]);
}

mod precision {
    pub type Wide = f64;
}

#[test]
fn casts_to_inferred_types_and_paths() {
    #[differentiable]
    fn times(count: usize, value: f64) -> f64 {
        value * count as precision::Wide
    }
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let count = 3_u8;
        let scale: Box<dyn Fn(f64) -> f64> = Box::new(|v: f64| v * x[1]) as _;
        times(count as _, x[0] as _) + times(x[1] as _, count as _) + scale(x[0] as precision::Wide)
    }
    check!(function, [0.3, 2.7]);
}

#[test]
fn literals_outlive_their_statement() {
    #[differentiable]
    fn weights(is_short: bool) -> &'static [f64] {
        if is_short { &[1.0] } else { &[3.0, -4.5] }
    }
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let missing = x.get(3).unwrap_or(&0.5);
        let nodes = [1.0, 2.0].iter();
        missing * x[1] + nodes.zip(weights(false)).map(|(node, weight)| weight * (node * x[0]).sin()).sum::<f64>()
    }
    check!(function, [0.3, 0.7]);
}

#[test]
fn tables_are_filled_once_and_arrays_repeat_constants() {
    static ROOTS: std::sync::OnceLock<Vec<f64>> = std::sync::OnceLock::new();
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let roots = ROOTS.get_or_init(|| (0..4).map(|i| f64::from(i).sqrt()).collect());
        let mut bins = [const { Vec::<f64>::new() }; 2];
        bins[1].push(x[0] * roots[2]);
        bins[1][0] * x[1]
    }
    check!(function, [0.3, 0.7]);
}
