use cotangent::Differentiable;

#[derive(Differentiable)]
#[tangent(constructor = Self::new)]
struct Misspelt(f64);

#[derive(Differentiable)]
#[tangent(construct = Self::new)]
enum Misplaced {
    Only(f64),
}

#[derive(Differentiable)]
#[tangent(construct = f64::abs)]
struct Mistyped(f64);

fn main() {}
