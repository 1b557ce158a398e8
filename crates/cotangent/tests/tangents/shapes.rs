//! Zeros that are left out, paths, and shapes that do not fit.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::marker::PhantomData;

use cotangent::{Differentiable, NoTangent, TangentVector};

#[derive(Clone, Debug, PartialEq, Differentiable)]
enum Shape {
    Point,
    Circle(f64),
    Polygon { sides: Vec<f64> },
}

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Scene {
    shapes: Vec<Shape>,
    r#type: BTreeMap<String, (f32, usize)>,
}

fn scene() -> Scene {
    let shapes = vec![Shape::Point, Shape::Circle(1.0), Shape::Polygon { sides: vec![2.0, 3.0] }];
    Scene { shapes, r#type: BTreeMap::from([("lamp".into(), (4.0, 9))]) }
}

#[test]
fn each_scalar_has_its_path() {
    let mut seen = Vec::new();
    scene().for_each_scalar(|path, value| seen.push(format!("{path}={value}")));
    assert_eq!(seen, [".shapes[1].0=1", ".shapes[2].sides[0]=2", ".shapes[2].sides[1]=3", ".type[\"lamp\"].0=4"]);
}

#[test]
fn a_tangent_prints_like_its_type() {
    let printed = format!("{:?}", SceneTangent::zero().canonical(&scene()));
    let shapes = "[Point, Circle(0.0), Polygon { sides: [0.0, 0.0] }]";
    assert_eq!(printed, format!("SceneTangent {{ shapes: {shapes}, type: {{\"lamp\": (0.0, NoTangent)}} }}"));
}

#[test]
fn the_zeros_of_an_enum_are_all_equal() {
    let hasher = RandomState::new();
    let zeros = [ShapeTangent::Point, ShapeTangent::Circle(-0.0), ShapeTangent::Polygon { sides: vec![0.0] }];
    for zero in &zeros {
        assert_eq!([zero, &ShapeTangent::Zero, zero], [&ShapeTangent::Zero, zero, &zeros[0]]);
        assert_eq!(hasher.hash_one(zero), hasher.hash_one(ShapeTangent::Zero));
        assert_ne!(*zero, ShapeTangent::Circle(1.0));
    }
    assert_ne!(ShapeTangent::Circle(1.0), ShapeTangent::Polygon { sides: vec![1.0] });
    assert_ne!(ShapeTangent::Circle(f64::NAN), ShapeTangent::Circle(f64::NAN));
}

#[test]
fn a_hash_tells_places_apart() {
    let hash = |sides| RandomState::hash_one(&HASHER, ShapeTangent::Polygon { sides });
    static HASHER: std::sync::LazyLock<RandomState> = std::sync::LazyLock::new(RandomState::new);
    assert_ne!(hash(vec![1.0, 0.0]), hash(vec![0.0, 1.0]));
}

#[test]
fn a_misfit_names_the_path_and_both_sides() {
    let complaint = |step: SceneTangent| {
        let mut moved = scene();
        let error = moved.try_move_by(&step).unwrap_err();
        assert_eq!(moved, scene());
        error.to_string()
    };
    let last = |shape| SceneTangent {
        shapes: vec![ShapeTangent::Zero, ShapeTangent::Circle(1.0), shape],
        ..Default::default()
    };
    assert_eq!(
        complaint(last(ShapeTangent::Circle(1.0))),
        "`.shapes[2]` has variant `Polygon`, but its tangent has variant `Circle`"
    );
    assert_eq!(
        complaint(last(ShapeTangent::Polygon { sides: vec![1.0] })),
        "`.shapes[2].sides` has length 2, but its tangent has length 1"
    );
    let stray = SceneTangent { r#type: BTreeMap::from([("sun".into(), (1.0, NoTangent))]), ..last(ShapeTangent::Zero) };
    assert_eq!(complaint(stray), "`.type` has no key \"sun\", but its tangent has it");
    let error = scene().copy_from_flat(&[0.0; 5]).unwrap_err();
    assert_eq!(error.to_string(), "the value has a flat length of 4, but the slice has length 5");
}

#[test]
fn a_conflict_changes_nothing() {
    let mut sum = (1.0, vec![], vec![1.0]);
    let other = (1.0, vec![1.0], vec![1.0, 2.0]);
    assert_eq!(sum.zip_scalars(&other, f64::max).unwrap_err().path(), ".2");
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| sum.accumulate(&other))).is_err());
    assert_eq!(sum, (1.0, vec![], vec![1.0]));
}

#[test]
#[should_panic = "the value has variant `Circle`, but its tangent has variant `Point`"]
fn an_inner_product_of_two_variants_panics() {
    ShapeTangent::Circle(1.0).inner_product(&ShapeTangent::Point);
}

#[test]
fn a_map_skips_what_is_left_out() {
    let sparse = (1.0, Vec::<f64>::zero());
    assert_eq!(sparse.map_scalars(|s| s + 1.0), (2.0, vec![]));
    assert_eq!(sparse.canonical(&(0.0, vec![0.0])).map_scalars(|s| s + 1.0), (2.0, vec![1.0]));
}

#[test]
fn a_hash_map_has_one_order() {
    let rates: HashMap<_, _> = (0..50).map(|key| (key, f64::from(key))).collect();
    let (mut mapped, mut zipped) = (Vec::new(), Vec::new());
    let copy = rates.map_scalars(|s| (mapped.push(s), s).1);
    HashMap::zero().zip_scalars(&copy, |_, s| (zipped.push(s), s).1).unwrap();
    assert_eq!((mapped, zipped), (rates.to_flat(), rates.to_flat()));
    assert_eq!((rates.entry_or_zero(&7), rates.entry_or_zero(&70)), (7.0, 0.0));
    assert_eq!(vec![vec![1.0]].entry_or_zero(3).entry_or_zero(3), 0.0);
}

#[test]
fn an_f32_is_rounded_once() {
    let mut x = 0.1_f32;
    x.move_by(&0.2);
    assert_eq!(x, 0.1_f32 + 0.2_f32);
    assert_eq!([1e30_f32].inner_product(&[1e30]), f64::from(1e30_f32).powi(2));
}

#[test]
fn every_form_of_type_has_the_algebra() {
    #[derive(Differentiable)]
    struct Unit;
    #[derive(Differentiable)]
    enum Sign {
        Zero,
        Positive(f64),
    }
    #[derive(Differentiable)]
    struct Grid<'a, T: Copy, Tag, const N: usize>([T; N], &'a str, #[no_derivative] f64, PhantomData<Tag>, Unit);
    #[derive(Differentiable)]
    struct List<T> {
        head: T,
        tail: Option<Box<Self>>,
    }

    assert!((UnitTangent + UnitTangent).is_zero());
    assert_eq!(SignTangent::ZeroTangent + SignTangent::Positive(1.0), SignTangent::Positive(1.0));
    assert!(Sign::Zero.try_move_by(&SignTangent::Positive(1.0)).is_err() && Sign::Positive(2.0).to_flat() == [2.0]);

    let mut grid: Grid<f32, (), 2> = Grid([1.0, 2.0], "grid", 3.0, PhantomData, Unit);
    grid.move_by(&(GridTangent::zero().map_scalars(|_| 1.0) * 2.0));
    assert_eq!((grid.0, grid.1, grid.2), ([3.0, 4.0], "grid", 3.0));

    let mut list = List { head: vec![1.0], tail: Some(Box::new(List { head: vec![2.0, 3.0], tail: None })) };
    list.move_by(&-ListTangent::zero().canonical(&list).map_scalars(|_| 1.0));
    assert_eq!(list.to_flat(), [0.0, 1.0, 2.0]);
}
