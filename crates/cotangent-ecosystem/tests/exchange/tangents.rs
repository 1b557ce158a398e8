//! The formats of derived tangents.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::marker::PhantomData;

use cotangent::{Differentiable, Matrix, NoTangent, TangentVector, gradient};
use serde::{Deserialize, Serialize};

use crate::{assert_refused, assert_stored_as};

/// A tangent of the value's shape that holds the value's own floats.
fn tangent_like<T: Differentiable>(value: &T) -> T::Tangent {
    let mut tangent = T::Tangent::zero().canonical(value);
    tangent.copy_from_flat(&value.to_flat()).unwrap();
    tangent
}

#[derive(Differentiable)]
struct Layer {
    weights: Vec<f64>,
    r#type: f32,
    width: usize,
    #[no_derivative]
    _activation: fn(f64) -> f64,
}

fn layer() -> Layer {
    Layer { weights: vec![1.0, 2.0], r#type: 3.0, width: 2, _activation: f64::tanh }
}

const LAYER: &str = r#"{"weights":[1.0,2.0],"type":3.0,"width":null}"#;

#[test]
fn a_tangent_is_stored_though_its_type_cannot_be() {
    let g = gradient!(|l: &Layer| l.weights[0] + l.weights[1] * l.width as f64 + 3.0 * l.r#type as f64, &layer());
    assert_stored_as(g, LAYER);
    assert_stored_as(LayerTangent::default(), r#"{"weights":[],"type":0.0,"width":null}"#);
    assert_stored_as((1.5, NoTangent), "[1.5,null]");
}

#[test]
fn another_type_is_refused() {
    assert_refused::<LayerTangent>(r#"{"weights":[]}"#, "missing field `type`");
    assert_refused::<LayerTangent>(&LAYER.replace("width", "bias"), "unknown field `bias`");
    assert_refused::<LayerTangent>(&LAYER.replace("null", "2"), "invalid type: integer `2`");
    assert_refused::<LayerTangent>("true", "expected LayerTangent");
}

#[test]
fn every_shape_of_type() {
    #[derive(Differentiable)]
    struct Unit;
    #[derive(Differentiable)]
    struct Metres(f64);
    #[derive(Differentiable)]
    struct Tagged(#[no_derivative] u8, Metres);
    #[derive(Differentiable)]
    enum Shape {
        Point,
        Circle(f64),
        Segment(f64, f64),
        Square { side: f64 },
    }

    assert_stored_as(tangent_like(&(Unit, Tagged(1, Metres(2.0)))), "[null,[null,2.0]]");
    let shapes = vec![Shape::Point, Shape::Circle(1.0), Shape::Segment(2.0, 3.0), Shape::Square { side: 4.0 }];
    let json = r#"["Point",{"Circle":1.0},{"Segment":[2.0,3.0]},{"Square":{"side":4.0}}]"#;
    assert_stored_as(tangent_like(&shapes), json);
    assert_stored_as(ShapeTangent::Zero, r#""Zero""#);
}

#[test]
fn generic_and_recursive_types() {
    #[derive(Differentiable)]
    struct Tree<T, Unit> {
        value: T,
        forest: Option<Box<Forest<T, Unit>>>,
        unit: PhantomData<Unit>,
    }
    #[derive(Differentiable)]
    struct Forest<T, Unit>(Vec<Tree<T, Unit>>);

    let tree = |forest| Tree::<Layer, u8> { value: layer(), forest, unit: PhantomData };
    let json = format!(r#"{{"value":{LAYER},"forest":[{{"value":{LAYER},"forest":null}}]}}"#);
    assert_stored_as(tangent_like(&tree(Some(Box::new(Forest(vec![tree(None)]))))), &json);
}

#[test]
fn arrays_of_any_length() {
    #[derive(Differentiable)]
    struct Grid<const N: usize> {
        rows: [[f64; 40]; N],
        history: VecDeque<[f64; N]>,
        shape: [usize; 2],
    }

    let grid = Grid { rows: [[0.5; 40]], history: [[1.0], [2.0]].into(), shape: [1, 40] };
    let json = format!(r#"{{"rows":[[{}]],"history":[[1.0],[2.0]],"shape":[null,null]}}"#, ["0.5"; 40].join(","));
    assert_stored_as(tangent_like(&grid), &json);
    assert_refused::<GridTangent<1>>(
        &json.replace("[[0.5,", "[["),
        "invalid length 39, expected an array of length 40",
    );
    assert_refused::<GridTangent<1>>(&json.replace("[2.0]", "[2.0,3.0]"), "invalid length 2");
}

#[test]
fn maps_and_matrices() {
    #[derive(Differentiable)]
    struct Mixed(HashMap<String, f64>, Matrix);

    let mixed = Mixed([("a".to_owned(), 1.0)].into(), Matrix::from_rows(1, 1, vec![2.0]));
    assert_stored_as(tangent_like(&mixed), r#"[{"a":1.0},{"nrows":1,"ncols":1,"values":[2.0]}]"#);
}

#[test]
fn a_field_that_cannot_be_stored_harms_nothing_else() {
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Key;
    #[derive(Differentiable)]
    struct Keyed<T> {
        own: BTreeMap<Key, f64>,
        children: BTreeMap<Key, Vec<T>>,
    }

    let keyed = Keyed::<f64> { own: [(Key, 3.0)].into(), children: BTreeMap::new() };
    assert_eq!(gradient!(|k: &Keyed<f64>| k.own.values().map(|x| x * x).sum::<f64>(), &keyed).own[&Key], 6.0);
}

#[test]
fn the_attributes_of_the_type_do_not_reach_its_tangent() {
    #[derive(Debug, Differentiable, Serialize, Deserialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct Spring {
        #[serde(default)]
        rate: f64,
    }
    #[derive(Debug, Serialize, Deserialize)]
    struct Checkpoint {
        model: Spring,
        momentum: cotangent::Tangent<Spring>,
    }

    let checkpoint = Checkpoint { model: Spring { rate: 1.0 }, momentum: SpringTangent { rate: 2.0 } };
    assert_stored_as(checkpoint, r#"{"model":{"RATE":1.0},"momentum":{"rate":2.0}}"#);
}
