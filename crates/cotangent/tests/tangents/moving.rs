//! Steps through constructors and shared values.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cotangent::{Differentiable, TangentVector, gradient};

#[derive(Clone, Debug, PartialEq, Differentiable)]
#[tangent(construct = Self::new)]
struct Positive {
    value: f64,
    #[no_derivative]
    unit: String,
}

impl Positive {
    fn new(value: f64, unit: String) -> Result<Self, String> {
        if value > 0.0 { Ok(Positive { value, unit }) } else { Err(format!("{value} {unit} is not positive")) }
    }
}

fn metres(value: f64) -> Positive {
    Positive { value, unit: "m".into() }
}

fn by(value: f64) -> PositiveTangent {
    PositiveTangent { value }
}

#[test]
fn a_refusal_deep_inside_changes_nothing() {
    let mut model = (1.0, vec![metres(1.0), metres(2.0)]);
    let error = model.try_move_by(&(1.0, vec![by(1.0), by(-3.0)])).unwrap_err();
    assert_eq!(error.to_string(), "`.1[1]` was refused by `Self::new`: -1 m is not positive");
    assert!(model.copy_from_flat(&[5.0, 5.0, 0.0]).is_err());
    assert!(model.1[..].try_move_by(&vec![by(1.0), by(-3.0)]).is_err());
    assert_eq!(model, (1.0, vec![metres(1.0), metres(2.0)]));
    model.1[..].move_by(&vec![by(1.0), by(3.0)]);
    assert_eq!(model.1, [metres(2.0), metres(5.0)]);
}

#[test]
fn a_constructor_may_fail_in_any_way() {
    #[derive(Debug)]
    struct TooLarge;
    struct Silent;
    #[derive(Differentiable)]
    enum Checked {
        #[tangent(construct = |x: f64| (x < 1.0).then_some(Checked::Optional(x)))]
        Optional(f64),
        #[tangent(construct = |_| Err::<Self, _>(TooLarge))]
        Debugged(f64),
        #[tangent(construct = |_| Err::<Self, _>(Silent))]
        Quiet(f64),
    }
    let reason = |mut value: Checked| value.copy_from_flat(&[2.0]).unwrap_err().to_string();
    assert!(reason(Checked::Optional(0.0)).ends_with(": it returned `None`"));
    assert!(reason(Checked::Debugged(0.0)).ends_with(": TooLarge"));
    assert!(reason(Checked::Quiet(0.0)).ends_with(": it returned an error"));
    assert!(Checked::Optional(0.0).copy_from_flat(&[0.5]).is_ok());
}

#[test]
fn an_outer_constructor_sees_the_inner_results() {
    #[derive(Differentiable)]
    #[tangent(construct = Sorted::new)]
    struct Sorted<T: PartialOrd>(T, T);
    impl<T: PartialOrd> Sorted<T> {
        fn new(a: T, b: T) -> Self {
            if a <= b { Sorted(a, b) } else { Sorted(b, a) }
        }
    }
    #[derive(Differentiable)]
    #[tangent(construct = |sorted: Sorted<f64>, _| Spread { width: sorted.1 - sorted.0, sorted })]
    struct Spread {
        sorted: Sorted<f64>,
        #[no_derivative]
        width: f64,
    }
    let mut spread = Spread { sorted: Sorted(0.0, 1.0), width: 1.0 };
    spread.move_by(&SpreadTangent { sorted: SortedTangent(5.0, 0.0) });
    assert_eq!((spread.to_flat(), spread.width), (vec![1.0, 5.0], 4.0));
}

#[test]
fn a_shared_value_moves_once_and_stays_shared() {
    let outside = Rc::new(3.0);
    for kept in [outside.clone(), Rc::new(3.0)] {
        let mut tied = (kept.clone(), 1.0, vec![kept]);
        let g = gradient!(|t: &(Rc<f64>, f64, Vec<Rc<f64>>)| *t.0 * *t.2[0] + t.1, &tied);
        assert_eq!((tied.to_flat(), g.to_flat()), (vec![3.0, 1.0, 3.0], vec![6.0, 1.0, 0.0]));
        tied.move_by(&g);
        assert_eq!(tied.to_flat(), [9.0, 2.0, 9.0]);
        tied.copy_from_flat(&[4.0, 5.0, 6.0]).unwrap();
        assert_eq!(tied.to_flat(), [4.0, 5.0, 4.0]);
        assert!(Rc::ptr_eq(&tied.0, &tied.2[0]));
        assert_eq!(tied.try_move_by(&g.map_scalars(|_| 1.0)).unwrap_err().path(), ".2[0]");
    }
    assert_eq!(*outside, 3.0);
}

#[test]
fn a_shared_cell_is_written_where_it_is() {
    let (cell, small) = (Rc::new(RefCell::new(vec![1.0])), Rc::new(Cell::new(1.0)));
    let mut model = (cell.clone(), cell.clone(), small.clone(), metres(1.0));
    let step = |last| (Box::new(vec![2.0]), Box::default(), Box::new(3.0), by(last));
    assert!(model.try_move_by(&step(-5.0)).is_err());
    assert_eq!((cell.borrow()[0], small.get()), (1.0, 1.0));
    model.move_by(&step(1.0));
    assert_eq!((cell.borrow()[0], small.get()), (3.0, 4.0));
    assert!(Rc::ptr_eq(&model.0, &cell) && Rc::ptr_eq(&model.1, &cell));
}

#[test]
fn what_has_no_floats_is_left_alone() {
    struct Handle(u8);
    #[derive(Differentiable)]
    struct Device {
        gain: f64,
        name: Rc<String>,
        #[no_derivative]
        handle: Handle,
    }
    let name = Rc::new(String::from("amp"));
    let mut device = Device { gain: 1.0, name: name.clone(), handle: Handle(7) };
    device.move_by(&DeviceTangent { gain: 1.0, ..Default::default() });
    assert_eq!((device.gain, device.handle.0), (2.0, 7));
    assert!(Rc::ptr_eq(&device.name, &name));
}
