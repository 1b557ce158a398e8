//! Derived types, their impls, and traits.

use std::ops::{Add, Mul};

use cotangent::{Differentiable, NoTangent, differentiable, gradient, jvp};

use crate::check;

#[derive(Clone, Copy, Debug, Default, PartialEq, Differentiable)]
pub struct V2 {
    x: f64,
    y: f64,
}

#[differentiable]
impl V2 {
    const UP: V2 = V2 { x: 0.0, y: 1.0 };

    fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }
}

#[differentiable]
impl Add for V2 {
    type Output = V2;
    fn add(self, other: V2) -> V2 {
        V2 { x: self.x + other.x, y: self.y + other.y }
    }
}

#[differentiable]
impl Mul<V2> for f64 {
    type Output = V2;
    fn mul(self, v: V2) -> V2 {
        V2 { x: self * v.x, y: self * v.y }
    }
}

#[test]
fn operators_constants_and_defaults() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let points: Vec<V2> = vec![V2 { x: x[0], ..Default::default() }, x[1] * V2::UP];
        let sum = points.into_iter().fold(V2::default(), Add::add);
        assert!(sum != V2::UP);
        (2.0 * sum + V2::UP).dot(sum)
    }
    check!(function, [0.3, 0.7]);
}

#[derive(Clone, Copy, PartialEq, Differentiable)]
enum Order {
    Linear = 1,
    Cubic = 3,
}

#[derive(Differentiable)]
struct Identity;

#[derive(Differentiable)]
struct Power(Order, f64);

#[differentiable]
trait Named {
    fn name(&self, _fallback: &str) -> &str {
        "layer"
    }
}

#[differentiable]
trait Layer: Named {
    fn apply(&self, x: f64) -> f64;

    fn twice(&self, x: f64) -> f64 {
        self.apply(self.apply(x)) * self.name("").len() as f64
    }
}

#[differentiable]
mod layers {
    use super::{Identity, Layer, Named, Order};

    impl Named for super::Identity {}
    impl Named for super::Power {}

    impl Layer for Identity {
        fn apply(&self, x: f64) -> f64 {
            x
        }
    }

    impl Layer for super::Power {
        fn apply(&self, x: f64) -> f64 {
            match self.0 {
                Order::Linear => self.1 * x,
                order @ Order::Cubic => self.1 * x.powi(order as i32),
            }
        }
    }
}

#[derive(Default, Differentiable)]
struct Stack {
    layers: Vec<Box<dyn Layer>>,
}

#[derive(Differentiable)]
struct Repeated<L: Layer> {
    layer: L,
}

#[differentiable]
impl<L: Layer> Repeated<L> {
    fn run(&self, x: f64) -> f64 {
        self.layer.twice(x)
    }
}

#[test]
fn traits_with_defaults_supertraits_and_objects() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let mut stack = Stack::default();
        stack.layers.push(Box::new(Identity));
        stack.layers.push(Box::new(Power(Order::Cubic, x[1])));
        let repeated = Repeated { layer: Power(Order::Linear, x[1]) };
        repeated.run(stack.layers.iter().fold(x[0], |y, layer| layer.twice(y)))
    }
    check!(function, [0.1, 0.7]);
}

#[derive(Clone, Differentiable)]
enum Tree<T> {
    Leaf(T),
    Branch { weight: f32, children: Vec<Tree<T>> },
}

#[differentiable]
fn weigh(tree: &Tree<V2>) -> f64 {
    match tree {
        Tree::Leaf(v) => v.dot(*v),
        Tree::Branch { weight, children } => f64::from(*weight) * children.iter().map(weigh).sum::<f64>(),
    }
}

#[test]
fn a_tangent_has_its_primals_shape() {
    let tree = Tree::Branch { weight: 2.0, children: vec![Tree::Leaf(V2 { x: 3.0, y: 4.0 })] };
    let leaf = TreeTangent::Leaf(V2Tangent { x: 12.0, y: 16.0 });
    assert_eq!(gradient!(weigh, &tree), TreeTangent::Branch { weight: 25.0, children: vec![leaf] });
    assert_eq!(jvp!(weigh, &tree => TreeTangent::Branch { weight: 1.0, children: vec![] }), (50.0, 25.0));
    assert_eq!(jvp!(weigh, &tree => TreeTangent::Zero), (50.0, 0.0));
    assert_eq!(
        gradient!(Power::apply, &Power(Order::Linear, 2.0), 3.0),
        (PowerTangent(OrderTangent::Linear, 3.0), 2.0)
    );
    assert_eq!(gradient!(|pair: (f64, u8)| pair.0 * f64::from(pair.1), (1.0, 2)), (2.0, NoTangent));
}

#[test]
#[should_panic = "`tree` has variant `Leaf`, but its tangent has variant `"]
fn a_direction_of_another_variant_is_named() {
    let tree = Tree::Leaf(V2::UP);
    jvp!(weigh, &tree => TreeTangent::Branch { weight: 1.0, children: vec![] });
}

#[test]
fn types_may_have_the_names_of_generated_parameters() {
    #[derive(Differentiable)]
    struct M(f64);
    #[derive(Differentiable)]
    struct Mode(M);
    #[derive(Differentiable)]
    struct World(Mode);
    assert_eq!(gradient!(|world: &World| world.0.0.0.powi(2), &World(Mode(M(3.0)))).to_flat(), [6.0]);
}

#[test]
fn a_struct_may_have_braces_and_no_fields() {
    #[derive(Clone, Copy, Differentiable)]
    struct Square {}
    struct Settings {}
    #[differentiable]
    impl Square {
        fn new() -> Self {
            Self {}
        }
        fn of(self, _: Settings, x: f64) -> f64 {
            let Self {} = self;
            x * x
        }
    }
    #[differentiable]
    fn twice(x: f64) -> f64 {
        let layers @ [Square {}, _] = [Square {}, Square::new()];
        layers.iter().fold(x, |x, layer| layer.of(Settings {}, x))
    }
    assert_eq!(gradient!(twice, 2.0), 32.0);
}

#[test]
fn a_length_may_be_omitted_after_a_type() {
    #[derive(Differentiable)]
    struct Row<T, const N: usize = 2>([T; N]);
    #[differentiable]
    fn product(row: Row<f64>) -> f64 {
        row.0[0] * row.0[1]
    }
    assert_eq!(gradient!(|x: f64| product(Row([x, 3.0 * x])), 2.0), 12.0);
}
