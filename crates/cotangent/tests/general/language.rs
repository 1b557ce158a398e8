//! Ordinary Rust under the attribute.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};

use cotangent::{Differentiable, differentiable};

use crate::check;

type Real = f64;
type Index = usize;
type Point = [f64; 2];
type Curve = fn(f64) -> f64;
type Field = fn(&[f64]) -> f64;

#[differentiable]
fn square(x: f64) -> f64 {
    x * x
}

#[differentiable]
fn first(x: &[f64]) -> f64 {
    x[0]
}

#[test]
fn aliases_and_function_pointers() {
    #[differentiable]
    fn function(x: &[Real]) -> Real {
        let (curves, field): ([Curve; 3], Field) = ([square, f64::sin, |t| 2.0 * t], first);
        let point: Point = [x[0], x[x[1] as Index] * x.len() as Real];
        curves.iter().map(|curve| curve(point[1])).fold(field(&point), Real::max) * Real::from(2_u8)
    }
    check!(function, [0.3, 1.7]);
}

#[test]
fn generics_and_closures() {
    #[differentiable]
    fn integrate<const STEPS: usize>(rate: impl Fn(f64) -> f64, start: f64) -> f64 {
        (0..STEPS).fold(start, |y, _| y + rate(y) / STEPS as f64)
    }
    #[differentiable]
    fn compose<'a>(outer: &'a dyn Fn(f64) -> f64, shift: f64) -> Box<dyn Fn(f64) -> f64 + 'a> {
        Box::new(move |t| outer(t + shift))
    }
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        integrate::<4>(compose(&square, x[1]), x[0]) + integrate::<2>(|y| -y * x[1], 1.0)
    }
    check!(function, [0.3, 0.2]);
}

#[test]
fn patterns_on_floats() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let piece = |t: f64| match t {
            0.0 | f64::INFINITY => 0.0,
            ..0.0 => -t,
            small @ 0.0..=1.0 if matches!(small, 0.5..) => small * small,
            _ => t.ln(),
        };
        let [a, b, rest @ ..] = x else { return 0.0 };
        piece(*a) * piece(*b) * piece(rest[0])
    }
    check!(function, [-0.3, 0.7, 1.9]);
}

#[test]
fn mixed_widths() {
    #[differentiable]
    fn function(a: f32, b: f64) -> f64 {
        let narrow = a * b as f32 + 1.5;
        let wide: f64 = narrow.into();
        wide * f64::from(a)
    }
    assert_eq!(cotangent::gradient!(function, 2.0, 3.0), (13.5_f32, 4.0));
}

#[test]
fn assignments_borrow_as_they_do_for_floats() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let (mut all, mut a, mut b) = (x.to_vec(), x[0], 1.0);
        all[0] -= all[1] * all[0];
        (a, b) = (a * b + all[0], a);
        [all[0], all[1]] = [all[1] * a, all[0] * b];
        let mut queue = VecDeque::from(all);
        queue.rotate_left(1);
        queue[0] * queue[1].exp()
    }
    check!(function, [0.3, 0.7]);
}

#[derive(Differentiable)]
struct Swing {
    angles: [f64; 2],
    speed: f64,
}

#[derive(Differentiable)]
struct Ends(f64, f64);

#[differentiable]
impl Swing {
    fn exchange(&mut self, mut other: f64) -> f64 {
        (other, self.angles[1]) = (self.angles[1], other * self.speed);
        ((self.angles[0], _), ..) = ((self.angles[0] * other, 1), 2, 3);
        other
    }
}

#[test]
fn destructuring_assignments_reach_every_place() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let mut swing = Swing { angles: [x[0], x[1]], speed: x[0] };
        let (mut speed, mut all) = (1.0, vec![swing.exchange(x[1]); 2]);
        all[0] *= speed;
        Swing { speed, angles: [all[1], _] } = swing;
        Ends(all[0], ..) = Ends(all[0] * speed, 0.0);
        all[0] * all[1].exp()
    }
    check!(function, [0.3, 0.7]);
}

#[derive(Debug, PartialEq, Differentiable)]
struct Candidate(f64, usize);

impl Eq for Candidate {}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[test]
fn a_written_order_is_obeyed_without_the_attribute() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let mut heap: BinaryHeap<_> = x.iter().zip(1..).map(|(&cost, node)| Candidate(cost, node)).collect();
        assert_eq!(format!("{:?}", heap.peek()), format!("Some(Candidate({}, 2))", x[1]));
        heap.pop().map_or(0.0, |Candidate(cost, node)| cost * node as f64)
    }
    check!(function, [0.7, 0.3, 0.9]);
}

#[test]
fn macros_in_sight_are_rewritten() {
    #[differentiable]
    mod model {
        fn cube(x: f64) -> f64 {
            x * x * x
        }

        macro_rules! sum {
            ($($term:expr),*) => {{
                let mut sum = 0.0;
                $(sum += $term;)*
                sum
            }};
        }

        macro_rules! damped {
            ($x:expr) => {
                0.5 * cube($x)
            };
        }

        pub fn function(x: &[f64]) -> f64 {
            sum!(x[0], damped!(x[1]), 2.0)
        }
    }
    check!(model::function, [0.3, 0.7]);
}

#[test]
fn configured_out_code_is_not_looked_up() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let mut y = x[0];
        #[cfg(false)]
        let y = absent(y);
        #[cfg(false)]
        absent::<Missing>(&mut y);
        #[cfg(true)]
        {
            y *= x[0];
        }
        y
    }
    check!(function, [0.3]);
}

#[test]
#[should_panic = "assertion failed: x > 1.0"]
fn an_assertion_shows_the_code_as_written() {
    #[differentiable]
    fn function(x: f64) -> f64 {
        assert!(x > 1.0);
        x
    }
    cotangent::gradient!(function, 0.0);
}

#[test]
fn a_plain_method_may_be_named_like_one_of_stds() {
    struct Halving(f64);
    impl Halving {
        fn next(&mut self) -> f64 {
            self.0 /= 2.0;
            self.0
        }
    }
    fn halving() -> Halving {
        Halving(8.0)
    }
    #[differentiable]
    fn function(x: f64) -> f64 {
        let mut term = halving().next();
        term *= x;
        term
    }
    assert_eq!(cotangent::gradient!(function, 3.0), 4.0);
}

#[test]
fn plain_data_behind_a_pattern_is_what_its_place_expects() {
    #[differentiable]
    fn function(x: &[f64], #[no_derivative] data: &[f64]) -> f64 {
        let (mut total, mut last) = (0.0, x[0]);
        for (a, b) in x.iter().zip(data) {
            let pair = [*a, *b];
            total += pair[0] * pair[1] * last;
            last = *b;
        }
        total
    }
    assert_eq!(cotangent::jvp!(|x: &[f64]| function(x, &[3.0, 5.0]), &[1.0, 2.0] => vec![1.0, 1.0]), (33.0, 21.0));
}

#[test]
fn a_provided_method_has_the_bounds_of_its_trait() {
    #[differentiable]
    trait Counted<T>
    where
        T: Copy + Into<usize>,
        Self: Sized,
    {
        fn count(&self) -> T;

        fn times(&self, x: f64) -> f64 {
            let count: usize = self.count().into();
            x * count as f64
        }
    }
    #[derive(Differentiable)]
    struct Three;
    #[differentiable]
    impl Counted<u8> for Three {
        fn count(&self) -> u8 {
            3
        }
    }
    assert_eq!(cotangent::gradient!(|x: f64| Three.times(x), 1.0), 3.0);
}

#[test]
fn a_field_may_have_an_associated_type_in_brackets() {
    #[derive(Differentiable)]
    struct Window<I: Iterator> {
        items: [I::Item; 2],
    }
    #[differentiable]
    fn function(x: f64) -> f64 {
        let window = Window::<std::iter::Once<f64>> { items: [x, x * x] };
        window.items[1]
    }
    assert_eq!((function(3.0), cotangent::gradient!(function, 3.0)), (9.0, 6.0));
}
